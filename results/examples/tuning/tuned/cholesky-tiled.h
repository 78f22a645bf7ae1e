/* The best configurations of tiled, for cholesky. From assay tune, run 20261231T020157Z-ccb6bbdf.
 */
#pragma once

#include <string.h>

typedef struct {
    long long n;     /* the case */
    long long lanes; /* its parameters */
    long long rows;
    long long cols;
    long long pad;
    long long prefetch;
} cholesky_tiled_tuning;

static const cholesky_tiled_tuning cholesky_tiled_tunings[] = {
    {8, 8, 1, 6, 1, 1},
    {16, 8, 3, 6, 0, 1},
    {32, 4, 3, 3, 1, 1},
    {64, 4, 3, 5, 1, 1},
};

/* The same, for templates and macros. */
#define CHOLESKY_TILED_TUNINGS(X)                                                                  \
    X(8, 8, 1, 6, 1, 1)                                                                            \
    X(16, 8, 3, 6, 0, 1)                                                                           \
    X(32, 4, 3, 3, 1, 1)                                                                           \
    X(64, 4, 3, 5, 1, 1)

static inline double cholesky_tiled_ratio(double a, double b)
{
    return a == b ? 1 : a * b <= 0 ? 1e18 : a / b > 1 ? a / b : b / a;
}

/* The entry whose numbers are nearest by ratio; NULL if none has these words. */
static inline const cholesky_tiled_tuning *cholesky_tiled_tuned(long long n)
{
    const cholesky_tiled_tuning *best = NULL;
    double least = 0;
    for (const cholesky_tiled_tuning *entry = cholesky_tiled_tunings;
         entry < cholesky_tiled_tunings + sizeof cholesky_tiled_tunings / sizeof *entry; entry++) {
        double distance = 1;
        distance *= cholesky_tiled_ratio((double)entry->n, (double)n);
        if (!best || distance < least) {
            best = entry;
            least = distance;
        }
    }
    return best;
}
