/* How two runs' times differ, row by row.
 *
 * All is done in logarithms. A ratio is uncertain for two reasons. A run's samples drift together,
 * so they count not singly but as the medians of a few consecutive blocks. And a row is a little
 * faster or slower for the whole of a run, which only the scatter of many rows' ratios can show.
 */
#pragma once

#include <stddef.h>

typedef struct {
    double log_ratio; /* of the medians, new over old */
    double variance;  /* of that, from within the two runs; infinite if either has one sample */
    int freedom;      /* the variance's degrees of freedom */
} ratio_estimate;

/* Each series has at least one sample, and is in the order taken. */
ratio_estimate ratio_of(const double *before, size_t before_count, const double *after,
                        size_t after_count);

/* The variance from run to run that the rows' own variances leave unexplained. */
double ratio_scatter(const ratio_estimate *rows, size_t count);

/* Half the width of an interval around `log_ratio` that misses with the chance `risk`. */
double ratio_margin(ratio_estimate row, double scatter, double risk);

/* The value that Student's t exceeds in magnitude with the chance `risk`. */
double student_limit(double risk, int freedom);
