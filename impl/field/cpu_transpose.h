/* Transposes on one thread.
 *
 * `64 / bits` words make a square of entries. Each lane of a vector takes a square of its own, from
 * consecutive rows of the source, so that a transposed vector is a piece of one row of the result.
 */
#pragma once

#include "field/cpu_vector.h"

/* Swaps the off-diagonal quarters of ever smaller squares, as far as the first `wanted` rows of the
 * result depend on it. */
ALWAYS_INLINE void transpose_squares(vector *words, int64_t wanted, int bits)
{
    uint64_t mask = UINT32_MAX;
    UNROLL
    for (int shift = 32; shift >= bits; shift /= 2) {
        const int apart = shift / bits;
        for (int group = 0; group < wanted; group += 2 * apart) {
            for (int i = group; i < group + apart; i++) {
                const vector difference = (words[i] >> shift ^ words[i + apart]) & mask;
                words[i] ^= difference << shift;
                words[i + apart] ^= difference;
            }
        }
        mask ^= mask << shift / 2;
    }
}

/* `from` is at most a word wide. Rows from `end` on count as zero. */
ALWAYS_INLINE void load_squares(vector *words, matrix from, const int32_t *rows, int64_t first,
                                int64_t end, int bits)
{
    const int side = 64 / bits;
    uint64_t(*lanes)[VECTOR_WORDS] = (void *)words;
    if (!rows && first + side * VECTOR_WORDS <= smaller(end, from.rows)) {
        for (int lane = 0; lane < VECTOR_WORDS; lane++) {
            const uint8_t *row = matrix_row(from, first + lane * side);
            UNROLL
            for (int i = 0; i < side; i++, row += from.stride) {
                lanes[i][lane] = load_bits(row, from.width, bits);
            }
        }
        return;
    }
    for (int i = 0; i < side; i++) {
        words[i] = splat(0);
    }
    for (int64_t i = 0; i < smaller(side * VECTOR_WORDS, end - first); i++) {
        const int64_t row = rows ? rows[first + i] : first + i;
        if (row >= 0 && row < from.rows && from.width > 0) {
            lanes[i % side][i / side] = load_bits(matrix_row(from, row), from.width, bits);
        }
    }
}

ALWAYS_INLINE void transpose_entries(matrix to, matrix from, const int32_t *rows, int bits)
{
    /* A band is the source's rows that make one cache line of the result. */
    enum { BAND_BITS = 512 };
    const int side = 64 / bits;
    const row_end end = end_of_rows(to.width, bits);
    for (int64_t band = 0; band < to.width; band += BAND_BITS) {
        for (int64_t row = 0; row < to.rows; row += side) {
            const int64_t wanted = smaller(side, to.rows - row);
            for (int64_t bit = band; bit < smaller(band + BAND_BITS, to.width);
                 bit += VECTOR_BITS) {
                vector words[64];
                load_squares(words, matrix_columns(from, row * bits, 64), rows, bit / bits,
                             to.width / bits, bits);
                transpose_squares(words, wanted, bits);
                for (int64_t i = 0; i < wanted; i++) {
                    uint8_t *address = matrix_row(to, row + i) + bit / 8;
                    if (bit + VECTOR_BITS <= to.width) {
                        store(address, words[i]);
                    } else {
                        put_end(address, words[i], &end, false, bits);
                    }
                }
            }
        }
    }
}

/* Over GF(2), squares would be mostly empty for a source that is only a byte wide. Instead 64 of
 * its bytes are put side by side, and each of their bits is tested in turn. */
static void transpose_bytes(matrix to, matrix from)
{
    enum { BATCH = 512 }; /* rows; a vector is not loaded until the stores to it are long done */
    for (int64_t first = 0; first < to.width; first += BATCH) {
        const int64_t count = smaller(BATCH, to.width - first);
        uint8_t bytes[BATCH];
        memset(bytes + (count - 1) / 64 * 64, 0, 64);
        UNROLL
        for (int64_t i = 0; i < count; i++) {
            bytes[i] = *matrix_row(from, first + i);
        }
        for (int64_t i = 0; i < count; i += 64) {
            for (int row = 0; row < to.rows; row++) {
                uint64_t word = 0;
                UNROLL
                for (int v = 0; v < 64; v += VECTOR_BYTES) {
                    word |= nonzero_bytes(load(bytes + i + v) & UINT64_C(0x0101010101010101) << row)
                            << v;
                }
                store_bits(matrix_row(to, row) + (first + i) / 8, word, count - i, 1);
            }
        }
    }
}

static void transpose(const field *f, matrix to, matrix from, const int32_t *rows)
{
    if (f->bits == 1 && to.rows <= 8 && !rows) {
        transpose_bytes(to, from);
    } else if (f->bits == 1) {
        transpose_entries(to, from, rows, 1);
    } else {
        transpose_entries(to, from, rows, 8);
    }
}
