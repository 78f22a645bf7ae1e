#pragma once

#include <stddef.h>

typedef struct {
    double median, least;
    /* A 95% confidence interval of the median that assumes nothing about the distribution. Below
     * six samples there is none, and this is their range. */
    double low, high;
} summary_statistics;

/* `count` is at least 1. */
summary_statistics summarise(const double *samples, size_t count);

void sort_ascending(double *values, size_t count);
