/* GF(2) products as sums of the rows of B, for few rows of A.
 *
 * A piece of one row of C stays in registers while the ones in that row of A choose the rows of B
 * to add to it. The other rows of B are never read.
 */
#pragma once

#include "field/cpu_vector.h"

enum {
    MAX_SUMS = 8, /* vectors in a piece */
    /* A panel of B, which every row of A meets in turn, stays in cache. */
    SUMS_PANEL_BITS = 8 * 4096,
    SUMS_PANEL_DEPTH = 64,
    /* One that is a single vector wide can be deeper. */
    NARROW_SUMS_DEPTH = 512,
};

/* The pieces that begin `byte` bytes into the rows. They are the last vector if `end` is given. */
ALWAYS_INLINE void sum_pieces(const product *job, int64_t byte, const row_end *end, int vectors)
{
    for (int64_t row = 0; row < job->c.rows; row++) {
        vector sums[MAX_SUMS] = {0};
        for (int64_t k = 0; k < job->a.width; k += 64) {
            const uint8_t *b = matrix_row(job->b, k) + byte;
            FOR_EACH_COLUMN (one, load_bits(matrix_row(job->a, row) + k / 8, job->a.width - k, 1)) {
                const uint8_t *from = b + one * job->b.stride;
                UNROLL
                for (int v = 0; v < vectors; v++) {
                    sums[v] ^= end ? load_end(from, end, 1) : load(from + v * VECTOR_BYTES);
                }
            }
        }
        UNROLL
        for (int v = 0; v < vectors; v++) {
            uint8_t *to = matrix_row(job->c, row) + byte + v * VECTOR_BYTES;
            if (end) {
                put_end(to, sums[v], end, job->add, 1);
            } else {
                put(to, sums[v], job->add);
            }
        }
    }
}

static void sum_panel(product job)
{
    int64_t bit = 0;
    for (; bit + MAX_SUMS * VECTOR_BITS <= job.c.width; bit += MAX_SUMS * VECTOR_BITS) {
        sum_pieces(&job, bit / 8, NULL, MAX_SUMS);
    }
    UNROLL
    for (int vectors = MAX_SUMS / 2; vectors > 0; vectors /= 2) {
        if (bit + vectors * VECTOR_BITS <= job.c.width) {
            sum_pieces(&job, bit / 8, NULL, vectors);
            bit += vectors * VECTOR_BITS;
        }
    }
    if (bit < job.c.width) {
        const row_end end = end_of_rows(job.c.width, 1);
        sum_pieces(&job, bit / 8, &end, 1);
    }
}

static void multiply_sums(const field *f, const product *job, void *scratch)
{
    (void)f;
    (void)scratch;
    const product_size size = size_of_product(job, 1);
    const product_size panel = {
        size.m, size.n <= VECTOR_BITS ? NARROW_SUMS_DEPTH : SUMS_PANEL_DEPTH, SUMS_PANEL_BITS};
    for (int64_t n = 0; n < size.n; n += panel.n) {
        for (int64_t k = 0; k < size.k; k += panel.k) {
            sum_panel(product_part(job, (product_size){0, k, n}, panel, 1));
        }
    }
}

static const product_kernel gf2_sums = {
    .run = multiply_sums,
    .block = {1, 1, VECTOR_BITS},
    .cycles = {.a = 2, .b = 0.4, .c = 9, .product = 0.4},
};
