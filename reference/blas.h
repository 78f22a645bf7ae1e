/* The OpenBLAS behind the references. It runs on one thread, as their rows say: the harness spreads
 * a batch over the cores itself, and OpenBLAS's own threads would compete with those. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A matrix by columns. */
typedef struct {
    const double *data;
    int64_t stride;
    bool transposed;
} ref_operand;

/* C = A·B, where C is m × n and k is the inner size. */
void ref_gemm(double *c, int64_t stride, ref_operand a, ref_operand b, int64_t m, int64_t n,
              int64_t k);

/* Its version, its kernel for this CPU and its kind of threads. */
const char *ref_blas_description(void);

const char *ref_lapack_version(void);

/* Between these calls it stays on the calling thread, even if it is built on OpenMP or a plug-in
 * has given it more. The second takes what the first returned. */
int ref_blas_begin_serial(void);
void ref_blas_end_serial(int openmp_threads);
