/* Eigenvalues and eigenvectors of real symmetric tridiagonal matrices.
 *
 * Any finite entries will do, from subnormal to the largest. A matrix with a NaN or an infinity
 * gets ASSAY_NOT_FINITE, NaN for its values and vectors and -1 for its counts, and leaves the rest
 * of its batch alone. That status goes into `statuses`, which has one for each matrix. If
 * `statuses` is NULL it is the result of the call, which then has to wait for the device.
 *
 * Outputs hold each matrix's results in turn, with no gaps, and must not overlap the inputs.
 */
#pragma once

#include <assay/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A view of a batch that owns nothing. Matrix i has the n entries from diagonal[i * stride], and
 * the n - 1 from off_diagonal[i * stride]. */
typedef struct {
    assay_real type; /* of the entries, and of the results */
    const void *diagonal, *off_diagonal;
    int64_t n;
    int64_t batch, stride;
} assay_tridiag;

/* Eigenvalues first to first + count - 1, counting from 0 in ascending order.
 *
 * With a `tolerance` of 0, each is within a few ε·‖T‖₁ of the truth. A larger tolerance, which is
 * absolute, saves time. A smaller one, down to the least positive number, takes a slower method
 * that finds small eigenvalues to the relative accuracy with which the entries determine them. */
ASSAY_API assay_status assay_tridiag_eig(assay_context *context, void *values,
                                         assay_status *statuses, assay_tridiag t, int64_t first,
                                         int64_t count, double tolerance);

/* The eigenvalues above `low` and at most `high`, either of which may be infinite. Each matrix has
 * room for `capacity` values: those that do not fit are left out, and room to spare gets NaN.
 * `ranges`, which may be NULL, gets two numbers for each matrix: the index of the first eigenvalue
 * in the interval, and how many there are. */
ASSAY_API assay_status assay_tridiag_eig_between(assay_context *context, void *values,
                                                 int64_t capacity, int64_t *ranges,
                                                 assay_status *statuses, assay_tridiag t,
                                                 double low, double high, double tolerance);

/* How much of each eigenvector to return. Gauss quadrature needs only the first component. */
typedef enum { ASSAY_ALL_COMPONENTS = 0, ASSAY_FIRST_COMPONENT = 1 } assay_components;

/* The same eigenvalues, with a tolerance of 0, and an eigenvector for each. `vectors` gets them one
 * after another, n components or one each: a column-major matrix, as from LAPACK.
 *
 * They are orthonormal, within clusters too, and are those of a matrix within a few ε·‖T‖₁ of T. A
 * first component is never negative. Where the matrix splits, a vector is zero outside one block,
 * and the block's first component takes that role. The same call gives the same bits.
 *
 * Time grows with n times the number of vectors. The workspace grows with n, and with √n for each
 * vector. */
ASSAY_API assay_status assay_tridiag_vectors(assay_context *context, void *values, void *vectors,
                                             assay_status *statuses, assay_tridiag t, int64_t first,
                                             int64_t count, assay_components components);

/* Each matrix has room for `capacity` vectors, and room to spare gets NaN. */
ASSAY_API assay_status assay_tridiag_vectors_between(assay_context *context, void *values,
                                                     void *vectors, int64_t capacity,
                                                     int64_t *ranges, assay_status *statuses,
                                                     assay_tridiag t, double low, double high,
                                                     assay_components components);

/* For each matrix, how many eigenvalues lie below each of the shifts; -1 for a shift that
 * is NaN. */
ASSAY_API assay_status assay_tridiag_count(assay_context *context, int64_t *counts,
                                           assay_status *statuses, assay_tridiag t,
                                           const double *shifts, int64_t shift_count);

#ifdef __cplusplus
}
#endif
