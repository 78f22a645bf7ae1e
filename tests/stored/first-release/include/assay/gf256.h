/* Linear algebra over GF(256). Each call has the contract of its namesake in gf2.h. */
#pragma once

#include <assay/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A view that owns nothing. Entry (i, j) is data[i * stride + j], and its bit b is the coefficient
 * of x^b. Any alignment works; the GPU is fastest when data and stride are multiples of 16. */
typedef struct {
    uint8_t *data;
    int64_t rows, cols;
    int64_t stride; /* in bytes */
} assay_gf256_matrix;

/* Chooses the field of later calls: any irreducible polynomial of degree 8. The default is 0x11D,
 * x⁸ + x⁴ + x³ + x² + 1. */
ASSAY_API assay_status assay_gf256_set_polynomial(assay_context *context, unsigned polynomial);

ASSAY_API assay_status assay_gf256_mul(assay_context *context, assay_gf256_matrix c,
                                       assay_gf256_matrix a, assay_gf256_matrix b,
                                       unsigned options);

ASSAY_API assay_status assay_gf256_transpose(assay_context *context, assay_gf256_matrix t,
                                             assay_gf256_matrix a);

ASSAY_API assay_status assay_gf256_rref(assay_context *context, assay_gf256_matrix r,
                                        int64_t *ranks, int64_t *pivots, int64_t *rows,
                                        assay_gf256_matrix a, int64_t count);

ASSAY_API assay_status assay_gf256_rank(assay_context *context, int64_t *ranks,
                                        assay_gf256_matrix a, int64_t count);

ASSAY_API assay_status assay_gf256_solve(assay_context *context, assay_gf256_matrix x,
                                         assay_status *statuses, assay_gf256_matrix a,
                                         assay_gf256_matrix b, int64_t count);

ASSAY_API assay_status assay_gf256_inverse(assay_context *context, assay_gf256_matrix x,
                                           assay_status *statuses, assay_gf256_matrix a,
                                           int64_t count);

ASSAY_API assay_status assay_gf256_nullspace(assay_context *context, assay_gf256_matrix n,
                                             int64_t *nullities, assay_gf256_matrix a,
                                             int64_t count);

#ifdef __cplusplus
}
#endif
