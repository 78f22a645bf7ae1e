#include "device/ceilings.h"

#include "support/clock.h"

#include <math.h>

double least_seconds(void (*burst)(void), int threads)
{
    const int bursts = 20;
    double least = INFINITY;
    for (int i = 0; i < bursts; i++) {
        const double start = clock_now();
#pragma omp parallel num_threads(threads) if (threads > 1)
        burst();
        least = fmin(least, clock_now() - start);
    }
    return least;
}
