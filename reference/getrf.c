/* LAPACK reads rows as columns, so it factors the transpose, whose determinant is the same. */
#include "allocate.h"
#include "det.h"
#include "equilibrate.h"

#include <float.h>
#include <lapacke.h>
#include <limits.h>
#include <math.h>
#include <string.h>

/* OpenBLAS's dgetrf and dgecon take a lock that all threads share, which would leave the check of a
 * batch of small matrices on one core. Up to this size, the check does without them. */
enum { SMALL_SIZE = 64, WORK_A_ROW = 8 };

/* If the rows' largest entries are closer than this, scaling the columns first would give much the
 * same matrix, and is not worth a second factorisation. */
enum { ORDER_MATTERS_BITS = 4 };

typedef struct {
    int64_t n;
    double *a, *work;
    lapack_int *pivots, *integer_work;
} factors;

void *ref_det_scratch(int64_t n)
{
    return ref_allocate(n * (n + WORK_A_ROW + 2), sizeof(double));
}

static factors factors_in(double *scratch, int64_t n)
{
    lapack_int *integers = (lapack_int *)(scratch + n * (n + WORK_A_ROW));
    return (factors){n, scratch, scratch + n * n, integers, integers + n};
}

static ref_det times(ref_det product, double factor)
{
    int exponents[2] = {0};
    product.value = frexp(product.value * frexp(factor, &exponents[0]), &exponents[1]);
    product.exponent += isfinite(product.value) ? exponents[0] + exponents[1] : 0;
    return product;
}

/* dgetrf's factors, by dgbtrf on a band as wide as the matrix. */
static void factor_as_band(const factors *f)
{
    const int64_t n = f->n;
    const int64_t height = 3 * n - 2;
    double band[3 * SMALL_SIZE * SMALL_SIZE];
    double *corner = band + 2 * (n - 1);
    for (int64_t col = 0; col < n; col++) {
        memcpy(corner + col * (height - 1), f->a + col * n, (size_t)n * sizeof *band);
    }
    LAPACKE_dgbtrf_work(LAPACK_COL_MAJOR, (lapack_int)n, (lapack_int)n, (lapack_int)n - 1,
                        (lapack_int)n - 1, band, (lapack_int)height, f->pivots);
    for (int64_t col = 0; col < n; col++) {
        double *column =
            memcpy(f->a + col * n, corner + col * (height - 1), (size_t)n * sizeof *band);
        /* dgbtrf leaves the multipliers out of later swaps. */
        for (int64_t k = col + 1; k < n; k++) {
            const double was = column[k];
            column[k] = column[f->pivots[k] - 1];
            column[f->pivots[k] - 1] = was;
        }
    }
}

static void factor(const factors *f, int bits)
{
    const lapack_int n = (lapack_int)f->n;
    if (n > 0 && bits == 64) {
        LAPACKE_dgetrf_work(LAPACK_COL_MAJOR, n, n, f->a, n, f->pivots);
    } else if (n > 0) {
        LAPACKE_sgetrf_work(LAPACK_COL_MAJOR, n, n, (float *)f->a, n, f->pivots);
    }
}

static ref_det product_of_pivots(const factors *f, int bits)
{
    const int64_t n = f->n;
    ref_det det = {.value = 1};
    for (int64_t i = 0; i < n; i++) {
        det = times(det, (f->pivots[i] == i + 1 ? 1 : -1) * ref_real(f->a, bits, i * n + i));
    }
    return det;
}

static ref_det factor_copy(const factors *f, const void *matrix, int bits, int64_t stride)
{
    const int64_t n = f->n;
    const int64_t size = bits / 8;
    for (int64_t i = 0; i < n; i++) {
        memcpy((char *)f->a + i * n * size, (const char *)matrix + i * stride * size,
               (size_t)(n * size));
    }
    factor(f, bits);
    return product_of_pivots(f, bits);
}

ref_det ref_det_plain(void *scratch, const void *matrix, int bits, int64_t n, int64_t stride)
{
    const factors f = factors_in(scratch, n);
    return factor_copy(&f, matrix, bits, stride);
}

/* getri is given workspace for a block of this many columns. */
enum { GETRI_BLOCK = 64 };

ref_det ref_inverse_plain(void *scratch, void *inverse, const void *matrix, int bits, int64_t n,
                          int64_t stride)
{
    factors f = factors_in(scratch, n);
    const lapack_int size = (lapack_int)n;
    const lapack_int work = size * (size < GETRI_BLOCK ? size : GETRI_BLOCK);
    f.a = inverse;
    const ref_det det = factor_copy(&f, matrix, bits, stride);
    if (n > 0 && bits == 64) {
        LAPACKE_dgetri_work(LAPACK_COL_MAJOR, size, inverse, size, f.pivots, scratch, work);
    } else if (n > 0) {
        LAPACKE_sgetri_work(LAPACK_COL_MAJOR, size, inverse, size, f.pivots, scratch, work);
    }
    return det;
}

/* Leaves the exponents of the rows in `pivots`. */
static int equilibrate(const factors *f, ref_view from, bool columns_first)
{
    return ref_equilibrate(f->a, f->pivots, f->integer_work, from, columns_first);
}

static int exponent_spread(const lapack_int *exponents, int64_t count)
{
    int least = INT_MAX;
    int most = INT_MIN;
    for (int64_t i = 0; i < count; i++) {
        least = exponents[i] < least ? exponents[i] : least;
        most = exponents[i] > most ? exponents[i] : most;
    }
    return count ? most - least : 0;
}

/* The greatest sum along a row of the inverse of L·U, which is ‖A⁻¹‖₁. */
static double inverse_norm(const factors *f)
{
    const int64_t n = f->n;
    double *x = f->work;
    double *sums = memset(f->work + n, 0, (size_t)n * sizeof *sums);
    for (int64_t col = 0; col < n; col++) {
        memset(x, 0, (size_t)n * sizeof *x);
        x[col] = 1;
        for (int64_t k = col; k < n; k++) {
            for (int64_t i = k + 1; i < n; i++) {
                x[i] -= f->a[k * n + i] * x[k];
            }
        }
        for (int64_t k = n - 1; k >= 0; k--) {
            x[k] /= f->a[k * n + k];
            sums[k] += fabs(x[k]);
            for (int64_t i = 0; i < k; i++) {
                x[i] -= f->a[k * n + i] * x[k];
            }
        }
    }
    double norm = 0;
    for (int64_t k = 0; k < n; k++) {
        norm = isnan(sums[k]) ? INFINITY : fmax(norm, sums[k]);
    }
    return norm;
}

static double condition(const factors *f, double norm)
{
    if (f->n <= SMALL_SIZE) {
        return norm * inverse_norm(f);
    }
    double reciprocal = 0;
    LAPACKE_dgecon_work(LAPACK_COL_MAJOR, 'I', (lapack_int)f->n, f->a, (lapack_int)f->n, norm,
                        &reciprocal, f->work, f->integer_work);
    return 1 / reciprocal;
}

/* A change of norm δ moves each singular value by δ at most, and so the determinant by at most
 * Π(σ + δ) − Πσ. The bound is that for δ = 4·n·u·σ₁. */
static ref_det bound_absolutely(const factors *f, ref_det det, double n_u)
{
    const lapack_int n = (lapack_int)f->n;
    double *sigma = f->work;
    LAPACKE_dgesvd_work(LAPACK_COL_MAJOR, 'N', 'N', n, n, f->a, n, sigma, NULL, 1, NULL, 1,
                        f->work + n, (WORK_A_ROW - 1) * n);
    const double delta = REF_DET_BOUND * n_u * sigma[0];
    if (delta == 0) {
        return (ref_det){0};
    }
    ref_det most = {.value = 1};
    double share = 1;
    for (int64_t i = 0; i < n; i++) {
        most = times(most, sigma[i] + delta);
        share *= sigma[i] / (sigma[i] + delta);
    }
    /* Some LAPACKs give NaN after a subnormal pivot, where 0 is as good as the truth. */
    const double value = isfinite(det.value) ? ldexp(det.value, det.exponent - most.exponent) : 0;
    return (ref_det){value, most.exponent, (float)(most.value * (1 - share) / REF_DET_BOUND)};
}

/* Factors the equilibrated matrix, and returns its κ₁. */
static double factor_equilibrated(const factors *f, ref_det *det, int taken)
{
    const lapack_int n = (lapack_int)f->n;
    const double norm = LAPACKE_dlange_work(LAPACK_COL_MAJOR, 'I', n, n, f->a, n, f->work);
    if (n > 0 && n <= SMALL_SIZE) {
        factor_as_band(f);
    } else {
        factor(f, 64);
    }
    *det = product_of_pivots(f, 64);
    det->exponent += taken;
    const double kappa = det->value != 0 ? condition(f, norm) : INFINITY;
    return isnan(kappa) ? INFINITY : kappa;
}

ref_det ref_det_bounded(void *scratch, const void *matrix, int bits, int64_t n, int64_t stride)
{
    if (!ref_all_finite(matrix, bits, n, stride)) {
        return (ref_det){.value = NAN};
    }
    const factors f = factors_in(scratch, n);
    const ref_view as_given = {matrix, bits, n, stride};
    const int taken = equilibrate(&f, as_given, false);
    const bool order_matters = exponent_spread(f.pivots, n) >= ORDER_MATTERS_BITS;
    ref_det det;
    double kappa = factor_equilibrated(&f, &det, taken);
    ref_det best = det;
    if (order_matters) {
        const int taken_by_columns = equilibrate(&f, as_given, true);
        ref_det other;
        const double other_kappa = factor_equilibrated(&f, &other, taken_by_columns);
        best = other_kappa < kappa ? other : det;
        kappa = fmin(kappa, other_kappa);
    }
    const double n_u = (double)n * (bits == 64 ? DBL_EPSILON : FLT_EPSILON) / 2;
    if (REF_DET_BOUND * n_u * kappa <= REF_DET_WIDEST) {
        best.unit = (float)(n_u * kappa * fabs(best.value));
        return best;
    }
    equilibrate(&f, as_given, false);
    det.exponent -= taken;
    det = bound_absolutely(&f, det, n_u);
    det.exponent += taken;
    return det;
}
