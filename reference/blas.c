#include "blas.h"

#include <lapacke.h>
#include <omp.h>
#include <stdio.h>

/* Declared here, since each distribution keeps OpenBLAS's cblas.h under another name. */
char *openblas_get_config(void);
char *openblas_get_corename(void);
int openblas_get_parallel(void);
int openblas_get_num_threads(void);
void openblas_set_num_threads(int threads);
void dgemm_(const char *a_form, const char *b_form, const int *m, const int *n, const int *k,
            const double *alpha, const double *a, const int *a_stride, const double *b,
            const int *b_stride, const double *beta, double *c, const int *c_stride);

void ref_gemm(double *c, int64_t stride, ref_operand a, ref_operand b, int64_t m, int64_t n,
              int64_t k)
{
    const int threads = ref_blas_begin_serial();
    dgemm_(a.transposed ? "T" : "N", b.transposed ? "T" : "N", &(int){(int)m}, &(int){(int)n},
           &(int){(int)k}, &(double){1}, a.data, &(int){(int)a.stride}, b.data,
           &(int){(int)b.stride}, &(double){0}, c, &(int){(int)stride});
    ref_blas_end_serial(threads);
}

const char *ref_blas_description(void)
{
    static const char *const threading[] = {"serial", "pthreads", "OpenMP"};
    static char text[128];
    char version[32] = "";
    sscanf(openblas_get_config(), "OpenBLAS %31s", version);
    snprintf(text, sizeof text, "OpenBLAS %s, %s, %s", version, openblas_get_corename(),
             threading[openblas_get_parallel()]);
    return text;
}

const char *ref_lapack_version(void)
{
    static char text[48];
    lapack_int parts[3];
    LAPACKE_ilaver(&parts[0], &parts[1], &parts[2]);
    snprintf(text, sizeof text, "%d.%d.%d", (int)parts[0], (int)parts[1], (int)parts[2]);
    return text;
}

int ref_blas_begin_serial(void)
{
    const int openmp_threads = omp_get_max_threads();
    /* After a fork, setting the count would start its pool of threads again. */
    if (openblas_get_num_threads() != 1) {
        openblas_set_num_threads(1);
    }
    omp_set_num_threads(1);
    return openmp_threads;
}

void ref_blas_end_serial(int openmp_threads)
{
    omp_set_num_threads(openmp_threads);
}

/* Checks call it from many threads at once, which a build on pthreads allows only with a count
 * of one. */
__attribute__((constructor)) static void start_serial(void)
{
    ref_blas_end_serial(ref_blas_begin_serial());
}
