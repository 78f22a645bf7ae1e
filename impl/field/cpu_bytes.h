/* Rows a word at a time. At the end of a row, nothing beyond it is touched. */
#pragma once

#include "core/cpu.h"

#include <string.h>

/* The bytes that hold `width` bits of a row: whole words over GF(2). */
ALWAYS_INLINE int64_t row_bytes(int64_t width, int bits)
{
    return bits == 1 ? (width + 63) >> 6 << 3 : width >> 3;
}

/* A word whose low `count` bits are set, for any count that is not negative. */
ALWAYS_INLINE uint64_t low_bits(int64_t count)
{
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

ALWAYS_INLINE int first_column(uint64_t columns)
{
    return __builtin_ctzll(columns);
}

/* Runs `column` through the bits that are set in `columns`, upwards. */
#define FOR_EACH_COLUMN(column, columns)                                                           \
    for (uint64_t rest = (columns); rest; rest &= rest - 1)                                        \
        for (int(column) = first_column(rest); (column) >= 0; (column) = -1)

ALWAYS_INLINE uint64_t load_exactly(const uint8_t *from, size_t count)
{
    uint64_t word = 0;
    memcpy(&word, from, count);
    return word;
}

/* The first `count` bytes, at least one, or as many of them as fill a word. Two loads of a fixed
 * size overlap to make any other. */
ALWAYS_INLINE uint64_t load_bytes(const uint8_t *from, int64_t count)
{
    if (count >= 8) {
        return load_exactly(from, 8);
    }
    if (count >= 4) {
        return load_exactly(from, 4) | load_exactly(from + count - 4, 4) << 8 * (count - 4);
    }
    return count == 1
               ? *from
               : load_exactly(from, 2) | load_exactly(from + count - 2, 2) << 8 * (count - 2);
}

ALWAYS_INLINE void store_bytes(uint8_t *to, uint64_t word, int64_t count)
{
    if (count >= 8) {
        memcpy(to, &word, 8);
    } else if (count >= 4) {
        memcpy(to, &word, 4);
        memcpy(to + count - 4, &(uint64_t){word >> 8 * (count - 4)}, 4);
    } else if (count >= 2) {
        memcpy(to, &word, 2);
        memcpy(to + count - 2, &(uint64_t){word >> 8 * (count - 2)}, 2);
    } else {
        *to = (uint8_t)word;
    }
}

/* The first word of a row that has `width` bits left, at least one. Bits past the end are zero. */
ALWAYS_INLINE uint64_t load_bits(const uint8_t *from, int64_t width, int bits)
{
    return bits == 1 ? load_exactly(from, 8) & low_bits(width) : load_bytes(from, width >> 3);
}

/* Bits past the end keep their values. */
ALWAYS_INLINE void store_bits(uint8_t *to, uint64_t word, int64_t width, int bits)
{
    if (bits == 1 && width < 64) {
        word ^= (word ^ load_exactly(to, 8)) & ~low_bits(width);
    }
    store_bytes(to, word, row_bytes(width, bits));
}

/* Copies the first `width` bits of a row, or clears them if `from` is NULL. */
ALWAYS_INLINE void copy_row(uint8_t *to, const uint8_t *from, int64_t width, int bits)
{
    /* Up to this length, a loop is done before the C library has chosen its method. */
    enum { SHORT_ROW = 512 };
    const int64_t whole = width >> 6 << 3;
    if (width > SHORT_ROW && from) {
        memcpy(to, from, (size_t)whole);
    } else if (width > SHORT_ROW) {
        memset(to, 0, (size_t)whole);
    } else {
        UNROLL
        for (int byte = 0; byte < SHORT_ROW / 8; byte += 8) {
            if (byte == whole) {
                break;
            }
            store_bytes(to + byte, from ? load_exactly(from + byte, 8) : 0, 8);
        }
    }
    if (width & 63) {
        const uint64_t last = from ? load_bits(from + whole, width & 63, bits) : 0;
        store_bits(to + whole, last, width & 63, bits);
    }
}

ALWAYS_INLINE void add_entry(uint8_t *row, int64_t column, unsigned entry, int bits)
{
    row[column * bits >> 3] ^= (uint8_t)(entry << (column * bits & 7));
}
