/* Products as dot products, for a long k and few columns of C, as in a matrix times a vector.
 *
 * B arrives transposed, so both operands run along k. The one with fewer rows is expanded to a
 * plane of masks for each bit of an entry, and the other is read once, where it lies. Plane t sums
 * the entries that meet a one in bit t, so a dot product is the sum over t of x^t times plane t.
 */
#pragma once

#include "field/cpu_vector.h"

enum {
    /* The masks stay in L1. */
    MASK_VECTORS = (32 << 10) / VECTOR_BYTES,
    /* Rows that are expanded together. More would leave each too short to pay for its last sum. */
    MAX_EXPANDED = 8,
    MAX_DOT_ROWS = 4,
};

/* Rows that share each load of a mask. */
ALWAYS_INLINE int dot_rows(int bits)
{
    return bits == 1 ? MAX_DOT_ROWS : VECTOR_REGISTERS / 16;
}

/* Planes are listed from the top bit down. */
ALWAYS_INLINE void expand_rows(vector *masks, matrix m, int bits)
{
    const row_end end = end_of_rows(m.width, bits);
    for (int64_t row = 0; row < m.rows; row++) {
        for (int64_t bit = 0; bit < m.width; bit += VECTOR_BITS) {
            const uint8_t *from = matrix_row(m, row) + (bit >> 3);
            const vector v = bit + VECTOR_BITS < m.width ? load(from) : load_end(from, &end, bits);
            UNROLL
            for (int plane = 0; plane < bits; plane++) {
                *masks++ = bits == 1 ? v : spread_top_bits(v << plane);
            }
        }
    }
}

ALWAYS_INLINE unsigned sum_planes(const field *f, const vector *planes, int bits)
{
    vector sum = planes[0];
    UNROLL
    for (int plane = 1; plane < bits; plane++) {
        sum = times_x(f, sum) ^ planes[plane];
    }
    uint64_t word = 0;
    UNROLL
    for (int w = 0; w < VECTOR_WORDS; w++) {
        word ^= sum[w];
    }
    if (bits == 1) {
        return (unsigned)__builtin_parityll(word);
    }
    word ^= word >> 32;
    word ^= word >> 16;
    return (word ^ word >> 8) & 0xFF;
}

ALWAYS_INLINE void add_masked(vector *planes, vector v, const vector *masks, int bits)
{
    UNROLL
    for (int plane = 0; plane < bits; plane++) {
        planes[plane] ^= v & masks[plane];
    }
}

/* The dot products of `dot_rows` rows, each `vectors` long, with one expanded row. */
ALWAYS_INLINE void dot_tile(unsigned *dots, const field *f, const uint8_t *const *rows,
                            const vector *masks, int64_t vectors, const row_end *end, int bits)
{
    vector planes[MAX_DOT_ROWS][8];
    const int64_t last = vectors - 1;
    UNROLL
    for (int i = 0; i < dot_rows(bits); i++) {
        const vector v = load_end(rows[i] + last * VECTOR_BYTES, end, bits);
        UNROLL
        for (int plane = 0; plane < bits; plane++) {
            planes[i][plane] = v & masks[last * bits + plane];
        }
    }
    for (int64_t v = 0; v < last; v++) {
        UNROLL
        for (int i = 0; i < dot_rows(bits); i++) {
            add_masked(planes[i], load(rows[i] + v * VECTOR_BYTES), masks + v * bits, bits);
        }
    }
    UNROLL
    for (int i = 0; i < dot_rows(bits); i++) {
        dots[i] = sum_planes(f, planes[i], bits);
    }
}

/* Adds the dot product of streamed row i and expanded row `first + j` to that entry of C, or of its
 * transpose if `swapped`. */
ALWAYS_INLINE void dot_panel(const field *f, matrix c, bool swapped, matrix streamed,
                             matrix expanded, int64_t first, vector *masks, int bits)
{
    const int64_t vectors = divide_up(streamed.width, VECTOR_BITS);
    const row_end end = end_of_rows(streamed.width, bits);
    expand_rows(masks, expanded, bits);
    for (int64_t row = 0; row < streamed.rows; row += dot_rows(bits)) {
        const uint8_t *rows[MAX_DOT_ROWS];
        for (int i = 0; i < dot_rows(bits); i++) {
            rows[i] = matrix_row(streamed, smaller(row + i, streamed.rows - 1));
        }
        for (int64_t j = 0; j < expanded.rows; j++) {
            unsigned dots[MAX_DOT_ROWS];
            dot_tile(dots, f, rows, masks + j * vectors * bits, vectors, &end, bits);
            for (int i = 0; i < dot_rows(bits) && row + i < streamed.rows; i++) {
                add_entry(matrix_row(c, swapped ? first + j : row + i),
                          swapped ? row + i : first + j, dots[i], bits);
            }
        }
    }
}

static void multiply_dots(const field *f, const product *job, void *scratch)
{
    const bool swapped = job->a.rows < job->b.rows;
    const matrix streamed = swapped ? job->b : job->a;
    const matrix expanded = swapped ? job->a : job->b;
    const int64_t group = smaller(expanded.rows, MAX_EXPANDED);
    const int64_t depth = MASK_VECTORS / (group * f->bits) * VECTOR_BITS;
    if (!job->add) {
        cpu_clear(f, job->c);
    }
    for (int64_t bit = 0; bit < streamed.width; bit += depth) {
        for (int64_t first = 0; first < expanded.rows; first += group) {
            const matrix many = matrix_columns(streamed, bit, depth);
            const matrix few = matrix_block(expanded, first, bit, group, depth);
            if (f->bits == 1) {
                dot_panel(f, job->c, swapped, many, few, first, scratch, 1);
            } else {
                dot_panel(f, job->c, swapped, many, few, first, scratch, 8);
            }
        }
    }
}

static const product_kernel gf2_dots = {
    .run = multiply_dots,
    .scratch_bytes = MASK_VECTORS * sizeof(vector),
    .b_transposed = true,
    .block = {1, VECTOR_BITS, 1},
    .cycles = {.a = 2, .b = 8, .c = 8, .product = 0.7},
};

static const product_kernel gf256_dots = {
    .run = multiply_dots,
    .scratch_bytes = MASK_VECTORS * sizeof(vector),
    .b_transposed = true,
    .block = {1, VECTOR_BYTES, 1},
    .cycles = {.b = 12, .c = 50, .product = 9},
};
