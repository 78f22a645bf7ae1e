/* The sizes of a product, and its parts. */
#pragma once

#include "core/cpu.h"
#include "field/kernels.h"

typedef struct {
    int64_t m, k, n;
} product_size;

ALWAYS_INLINE product_size size_of_product(const product *job, int bits)
{
    const int shift = bits == 8 ? 3 : 0;
    return (product_size){job->c.rows, job->a.width >> shift, job->c.width >> shift};
}

/* The part that has this size and begins at that origin, cut short at the edges. If it does not
 * begin the sum over k, it adds. The whole must have no `b_rows`. */
static inline product product_part(const product *whole, product_size origin, product_size size,
                                   int bits)
{
    return (product){
        .c = matrix_block(whole->c, origin.m, origin.n * bits, size.m, size.n * bits),
        .a = matrix_block(whole->a, origin.m, origin.k * bits, size.m, size.k * bits),
        .b = whole->b_transposed
                 ? matrix_block(whole->b, origin.n, origin.k * bits, size.n, size.k * bits)
                 : matrix_block(whole->b, origin.k, origin.n * bits, size.k, size.n * bits),
        .add = whole->add || origin.k > 0,
        .b_transposed = whole->b_transposed};
}

/* On the GPU, parts are a multiple of this, which is whole steps and whole tiles of its kernels. */
enum { PART_GRANULE = 256 };
