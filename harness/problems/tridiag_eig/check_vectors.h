/* The measures of one matrix's claimed eigenvectors, each of which may be at most VECTOR_BOUND. */
#pragma once

#include "reference/tridiag.h"

#define VECTOR_BOUND 10.0

/* The eigenvalues from index `first`, scaled like the matrix, with `components` of each one's
 * vector. All are finite. */
typedef struct {
    ref_tridiag t;
    int64_t first, count, components;
    const double *values, *vectors;
    double epsilon;
    double slack; /* what rounding to a subnormal number may have cost a value */
} eigenpairs;

typedef struct {
    double error;
    int64_t worst; /* the vector's position */
} vector_error;

/* ‖TZ − ZΛ‖₁/(n·ε·‖T‖₁). */
vector_error vectors_residual(const eigenpairs *p);

/* ‖ZᵀZ − I‖₁/(n·ε), or for many vectors a bound on it. */
vector_error vectors_orthogonality(const eigenpairs *p);

/* For first components alone. */
vector_error vectors_weights(const eigenpairs *p);
