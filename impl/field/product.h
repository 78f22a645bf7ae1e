/* The sizes of a product, and its parts. */
#pragma once

#include "field/kernels.h"

typedef struct {
    int64_t m, k, n;
} shape;

static inline shape product_shape(const product *job, int bits)
{
    const shape size = {job->c.rows, job->a.width / bits, job->c.width / bits};
    return size;
}

/* The part that has this size and begins at that origin, cut short at the edges. */
static inline product product_part(product whole, int bits, shape origin, shape size)
{
    product part = whole;
    part.c = matrix_block(whole.c, origin.m, origin.n * bits, size.m, size.n * bits);
    part.a = matrix_block(whole.a, origin.m, origin.k * bits, size.m, size.k * bits);
    part.b = whole.b_transposed
                 ? matrix_block(whole.b, origin.n, origin.k * bits, size.n, size.k * bits)
                 : matrix_block(whole.b, origin.k, origin.n * bits, size.k, size.n * bits);
    return part;
}

/* Parts are a multiple of this, which is whole steps and whole tiles of the GPU's kernels. */
enum { PART_GRANULE = 256 };

static inline int64_t *longest_side(shape *size)
{
    return size->m >= larger(size->k, size->n) ? &size->m
           : size->n >= size->k                ? &size->n
                                               : &size->k;
}
