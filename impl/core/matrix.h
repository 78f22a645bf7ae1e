/* Rows of bits, read and written a 64-bit word at a time whatever their alignment.
 *
 * A matrix does not know its entries' size, so that one piece of code can move and add the rows of
 * any field. Words are little-endian.
 */
#pragma once

#include "core/common.h"

typedef struct {
    uint8_t *data;
    int64_t rows;
    int64_t width;  /* of a row, in bits */
    int64_t stride; /* in bytes */
} matrix;

typedef uint64_t __attribute__((may_alias)) aliased_word;

SHARED_INLINE int64_t matrix_words(matrix m)
{
    return divide_up(m.width, 64);
}

SHARED_INLINE bool matrix_is_empty(matrix m)
{
    return m.rows == 0 || m.width == 0;
}

SHARED_INLINE uint8_t *matrix_row(matrix m, int64_t row)
{
    return m.data + row * m.stride;
}

/* A part of `m` that begins at a whole byte. It is cut short where it would pass an edge. */
SHARED_INLINE matrix matrix_block(matrix m, int64_t row, int64_t bit, int64_t rows, int64_t width)
{
    matrix block = m;
    block.rows = larger(0, smaller(rows, m.rows - row));
    block.width = larger(0, smaller(width, m.width - bit));
    block.data = matrix_is_empty(block) ? m.data : matrix_row(m, row) + bit / 8;
    return block;
}

SHARED_INLINE matrix matrix_rows(matrix m, int64_t row, int64_t rows)
{
    return matrix_block(m, row, 0, rows, m.width);
}

SHARED_INLINE matrix matrix_columns(matrix m, int64_t bit, int64_t width)
{
    return matrix_block(m, 0, bit, m.rows, width);
}

SHARED_INLINE bool is_aligned(const void *address, size_t alignment)
{
    return (uintptr_t)address % alignment == 0;
}

SHARED_INLINE bool has_aligned_rows(matrix m, size_t alignment)
{
    return is_aligned(m.data, alignment) && (size_t)m.stride % alignment == 0;
}

/* The bits of byte `index` that are among the first `count`. */
SHARED_INLINE unsigned byte_mask(int index, int count)
{
    return count - 8 * index >= 8 ? 0xFFU : (1U << (count - 8 * index)) - 1;
}

/* Writes, or adds, the low `count` bits of `value`, and touches no other bit. A byte that is
 * replaced whole is not read, since it may never have been written. */
SHARED_INLINE void put_bits(uint8_t *bytes, int count, uint64_t value, bool add)
{
    ROLLED
    for (int i = 0; 8 * i < count; i++) {
        const unsigned mask = byte_mask(i, count);
        const unsigned kept = add ? bytes[i] : mask == 0xFF ? 0 : bytes[i] & ~mask;
        bytes[i] = (uint8_t)(kept ^ (value >> 8 * i & mask));
    }
}

/* Everything outside the matrix reads as zero, negative indices included. */
SHARED_INLINE uint64_t load_word(matrix m, int64_t row, int64_t word)
{
    const int64_t left = m.width - 64 * word;
    if (row < 0 || row >= m.rows || word < 0 || left <= 0) {
        return 0;
    }
    const uint8_t *bytes = matrix_row(m, row) + 8 * word;
    if (left >= 64 && is_aligned(bytes, 8)) {
        return *(const aliased_word *)bytes;
    }
    if (left >= 128 && word > 0) {
        /* The two aligned words that hold it are inside the row. */
        const unsigned skew = (uintptr_t)bytes % 8;
        const aliased_word *pair = (const aliased_word *)(bytes - skew);
        return pair[0] >> 8 * skew | pair[1] << (64 - 8 * skew);
    }
    const int count = (int)smaller(left, 64);
    uint64_t value = 0;
    ROLLED
    for (int i = 0; 8 * i < count; i++) {
        value |= (uint64_t)(bytes[i] & byte_mask(i, count)) << 8 * i;
    }
    return value;
}

/* Writes or adds a word. What falls past the last row or column is dropped. */
SHARED_INLINE void put_word(matrix m, int64_t row, int64_t word, uint64_t value, bool add)
{
    const int64_t left = m.width - 64 * word;
    if (row >= m.rows || left <= 0) {
        return;
    }
    uint8_t *bytes = matrix_row(m, row) + 8 * word;
    if (left >= 64 && is_aligned(bytes, 8)) {
        *(aliased_word *)bytes = add ? *(aliased_word *)bytes ^ value : value;
    } else {
        put_bits(bytes, (int)smaller(left, 64), value, add);
    }
}
