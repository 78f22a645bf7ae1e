/* Trusted eigenvalues of a symmetric tridiagonal matrix, and certificates for claimed ones. */
#pragma once

#include "real.h"

#include <stdbool.h>

/* A matrix scaled by a power of two to a largest entry near 1. Unscaled, LAPACK's stebz returns
 * wrong values with INFO = 0 once the squares of entries overflow or underflow. */
typedef struct {
    int64_t n;
    double *d, *e; /* n of each; the last e is 0 */
    int exponent;  /* the original is 2^exponent times this */
    double norm;   /* ‖T‖₁, scaled */
    bool finite;   /* if not, nothing may be asked of it */
} ref_tridiag;

ref_tridiag ref_tridiag_scaled(const void *d, const void *e, int bits, int64_t n);
void ref_tridiag_free(ref_tridiag t);

/* Scaled eigenvalues from index `first`, by dstebz with this scaled tolerance. */
bool ref_stebz(double *values, ref_tridiag t, int64_t first, int64_t count, double tolerance);

/* All the scaled eigenvalues, by dsterf or ssterf if `vectors` is NULL. Otherwise dstedc or sstedc
 * also gives all n vectors, in entries of that size, one after another. */
bool ref_spectrum(double *values, void *vectors, ref_tridiag t, int bits);

/* How many eigenvalues lie below each shift, by the ratio form in doubles, on all cores. */
void ref_count_below(int64_t *counts, ref_tridiag t, const double *shifts, int64_t shift_count);

/* Whether eigenvalue `index` is within `distance` of `value`, in exact arithmetic. Its cost grows
 * with the square of both n and the span of the entries' exponents, which ref_exact_seconds
 * estimates. */
bool ref_exactly_near(ref_tridiag t, int64_t index, double value, double distance);
double ref_exact_seconds(ref_tridiag t);
