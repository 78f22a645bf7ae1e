/* Sturm counts in doubles, for the certificate. */
#include "tridiag.h"

#include <float.h>
#include <math.h>

enum { SHIFTS_AT_ONCE = 32 };

#ifdef __x86_64__
#define WIDEST_VECTORS __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WIDEST_VECTORS
#endif

WIDEST_VECTORS static void count_some(int64_t *counts, ref_tridiag t, const double *shifts,
                                      int64_t count)
{
    double x[SHIFTS_AT_ONCE];
    double pivots[SHIFTS_AT_ONCE];
    int64_t negatives[SHIFTS_AT_ONCE] = {0};
    for (int s = 0; s < SHIFTS_AT_ONCE; s++) {
        x[s] = shifts[s < count ? s : 0];
        pivots[s] = 1;
    }
    for (int64_t i = 0; i < t.n; i++) {
        const double d = t.d[i];
        const double square = i ? t.e[i - 1] * t.e[i - 1] : 0;
        for (int s = 0; s < SHIFTS_AT_ONCE; s++) {
            const double pivot = d - x[s] - square / pivots[s];
            pivots[s] = fabs(pivot) < DBL_MIN ? DBL_MIN : pivot;
            negatives[s] += pivots[s] < 0;
        }
    }
    for (int s = 0; s < count && s < SHIFTS_AT_ONCE; s++) {
        counts[s] = negatives[s];
    }
}

void ref_count_below(int64_t *counts, ref_tridiag t, const double *shifts, int64_t shift_count)
{
#pragma omp parallel for if (shift_count * t.n > 1 << 16)
    for (int64_t first = 0; first < shift_count; first += SHIFTS_AT_ONCE) {
        count_some(counts + first, t, shifts + first, shift_count - first);
    }
}
