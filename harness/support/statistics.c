#include "support/statistics.h"

#include "support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void sort_ascending(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
}

/* The number of samples below the median is binomial. This is the most that can be dropped from
 * each end while the chance of the median lying beyond that end stays within 2.5%. */
static size_t samples_to_drop(size_t count)
{
    const double n = (double)count;
    double log_term = -n * log(2);
    double tail = exp(log_term);
    size_t dropped = 0;
    for (; 2 * (dropped + 1) < count; dropped++) {
        log_term += log((n - (double)dropped) / (double)(dropped + 1));
        tail += exp(log_term);
        if (tail > 0.025) {
            break;
        }
    }
    return dropped;
}

summary_statistics summarise(const double *samples, size_t count)
{
    AUTO_FREE double *sorted =
        memcpy(allocate(count, sizeof *sorted), samples, count * sizeof *sorted);
    sort_ascending(sorted, count);
    const size_t dropped = samples_to_drop(count);
    return (summary_statistics){(sorted[(count - 1) / 2] + sorted[count / 2]) / 2, sorted[0],
                                sorted[dropped], sorted[count - 1 - dropped]};
}
