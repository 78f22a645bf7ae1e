/* How well a row's time is known, and how two rows' times differ.
 *
 * All is done in logarithms. Samples that were taken together drift together, so they count not
 * singly but as the medians of their rounds, or if there was one round, of a few consecutive
 * blocks. A row may also be off for the whole of a run, which only the scatter of many rows' ratios
 * shows.
 */
#pragma once

#include "engine/outcome.h"
#include "support/statistics.h"

/* The chance that a reported interval misses. */
static const double INTERVAL_RISK = 0.05;

/* At least one sample, in the order taken. */
typedef struct {
    const double *seconds;
    const sample_marks *marks;
    size_t count;
} sample_series;

/* As `summarise`, with an interval that also allows for the differences between rounds. */
summary_statistics summarise_rounds(sample_series samples);

typedef struct {
    double log_ratio; /* of the medians, new over old */
    double variance;  /* of that, from within the two runs; infinite if either has one sample */
    int freedom;      /* the variance's degrees of freedom */
} ratio_estimate;

ratio_estimate ratio_of(sample_series before, sample_series after);

/* The same for rows that took turns. They met the same machine in each round, so it is the rounds'
 * ratios that count. */
ratio_estimate ratio_of_turns(sample_series before, sample_series after);

/* The variance from run to run that the rows' own variances leave unexplained. */
double ratio_scatter(const ratio_estimate *rows, size_t count);

/* Half the width of an interval around `log_ratio` that misses with the chance `risk`. */
double ratio_margin(ratio_estimate row, double scatter, double risk);

/* The value that Student's t exceeds in magnitude with the chance `risk`. */
double student_limit(double risk, int freedom);
