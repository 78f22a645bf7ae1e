#include "tridiag.h"

#include "allocate.h"
#include "blas.h"

#include <lapacke.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

ref_tridiag ref_tridiag_scaled(const void *d, const void *e, int bits, int64_t n)
{
    ref_tridiag t = {n, ref_allocate(n, sizeof(double)), ref_allocate(n, sizeof(double)),
                     .finite = true};
    double largest = 0;
    for (int64_t i = 0; i < n; i++) {
        t.d[i] = ref_real(d, bits, i);
        t.e[i] = i + 1 < n ? ref_real(e, bits, i) : 0;
        t.finite = t.finite && isfinite(t.d[i]) && isfinite(t.e[i]);
        largest = fmax(largest, fmax(fabs(t.d[i]), fabs(t.e[i])));
    }
    frexp(t.finite ? largest : 0, &t.exponent);
    for (int64_t i = 0; i < n; i++) {
        t.d[i] = ldexp(t.d[i], -t.exponent);
        t.e[i] = ldexp(t.e[i], -t.exponent);
        t.norm = fmax(t.norm, fabs(t.d[i]) + fabs(t.e[i]) + (i ? fabs(t.e[i - 1]) : 0));
    }
    return t;
}

void ref_tridiag_free(ref_tridiag t)
{
    free(t.d);
    free(t.e);
}

bool ref_stebz(double *values, ref_tridiag t, int64_t first, int64_t count, double tolerance)
{
    if (count == 0) {
        return true;
    }
    double *found = ref_allocate(t.n, sizeof *found);
    lapack_int *blocks = ref_allocate(2 * t.n, sizeof *blocks);
    lapack_int found_count = 0;
    lapack_int block_count = 0;
    const lapack_int info = LAPACKE_dstebz('I', 'E', (lapack_int)t.n, 0, 0, (lapack_int)first + 1,
                                           (lapack_int)(first + count), tolerance, t.d, t.e,
                                           &found_count, &block_count, found, blocks, blocks + t.n);
    memcpy(values, found, (size_t)count * sizeof *found);
    free(blocks);
    free(found);
    return info == 0 && found_count == count;
}

static lapack_int solve_whole(void *d, void *e, void *vectors, lapack_int n, int bits)
{
    if (!vectors) {
        return bits == 64 ? LAPACKE_dsterf(n, d, e) : LAPACKE_ssterf(n, d, e);
    }
    const int threads = ref_blas_begin_serial();
    const lapack_int info = bits == 64 ? LAPACKE_dstedc(LAPACK_COL_MAJOR, 'I', n, d, e, vectors, n)
                                       : LAPACKE_sstedc(LAPACK_COL_MAJOR, 'I', n, d, e, vectors, n);
    ref_blas_end_serial(threads);
    return info;
}

bool ref_spectrum(double *values, void *vectors, ref_tridiag t, int bits)
{
    void *d = ref_allocate(t.n, bits / 8);
    void *e = ref_allocate(t.n, bits / 8);
    for (int64_t i = 0; i < t.n; i++) {
        ref_set_real(d, bits, i, t.d[i]);
        ref_set_real(e, bits, i, t.e[i]);
    }
    const lapack_int info = t.n ? solve_whole(d, e, vectors, (lapack_int)t.n, bits) : 0;
    for (int64_t i = 0; i < t.n; i++) {
        values[i] = ref_real(d, bits, i);
    }
    free(e);
    free(d);
    return info == 0;
}
