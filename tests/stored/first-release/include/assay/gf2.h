/* Linear algebra over GF(2).
 *
 * Any dimension may be 0. An output must not overlap an input, except where a call allows it.
 *
 * The calls that eliminate take a batch of `count` matrices of one shape. A view then describes
 * the first, and each of the others begins `rows` strides after the one before. Arrays of results
 * hold each matrix's in turn; any of them may be NULL. These calls may wait for the device.
 */
#pragma once

#include <assay/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A view that owns nothing. Entry (i, j) is bit j % 64 of data[i * stride + j / 64]. Bits past the
 * last column are ignored in an input and preserved in an output. */
typedef struct {
    uint64_t *data;
    int64_t rows, cols;
    int64_t stride; /* in words */
} assay_gf2_matrix;

/* C (m × n) = A (m × k) · B (k × n), as changed by the ASSAY_MUL_ options. */
ASSAY_API assay_status assay_gf2_mul(assay_context *context, assay_gf2_matrix c, assay_gf2_matrix a,
                                     assay_gf2_matrix b, unsigned options);

/* T (n × m) = the transpose of A (m × n). */
ASSAY_API assay_status assay_gf2_transpose(assay_context *context, assay_gf2_matrix t,
                                           assay_gf2_matrix a);

/* R = the reduced row echelon form of A (m × n); R may be A itself. `pivots` gets the pivot columns
 * and `rows` a largest set of independent rows of A. Both have min(m, n) entries a matrix: as many
 * as its rank in ascending order, then -1. Methods may differ in the set of rows they choose. */
ASSAY_API assay_status assay_gf2_rref(assay_context *context, assay_gf2_matrix r, int64_t *ranks,
                                      int64_t *pivots, int64_t *rows, assay_gf2_matrix a,
                                      int64_t count);

/* The rank alone, which saves the back substitution. */
ASSAY_API assay_status assay_gf2_rank(assay_context *context, int64_t *ranks, assay_gf2_matrix a,
                                      int64_t count);

/* X (n × k) such that A (m × n) · X = B (m × k), with zero for every free variable. A system with
 * no solution gets X = 0 and ASSAY_NO_SOLUTION: in `statuses` or, if that is NULL, as the result of
 * the call. */
ASSAY_API assay_status assay_gf2_solve(assay_context *context, assay_gf2_matrix x,
                                       assay_status *statuses, assay_gf2_matrix a,
                                       assay_gf2_matrix b, int64_t count);

/* X = the inverse of A; X may be A itself. A singular matrix gets X = 0 and ASSAY_SINGULAR, which
 * is reported as in assay_gf2_solve. */
ASSAY_API assay_status assay_gf2_inverse(assay_context *context, assay_gf2_matrix x,
                                         assay_status *statuses, assay_gf2_matrix a, int64_t count);

/* A basis of the vectors v with A (m × n) · v = 0, one a row of N, which has n columns. Row i has a
 * one in the i-th free column and zero in the other free columns. N may have any number of rows:
 * vectors that do not fit are left out, and rows to spare are zero. n rows always suffice. */
ASSAY_API assay_status assay_gf2_nullspace(assay_context *context, assay_gf2_matrix n,
                                           int64_t *nullities, assay_gf2_matrix a, int64_t count);

#ifdef __cplusplus
}
#endif
