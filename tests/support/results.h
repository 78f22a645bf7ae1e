/* A folder of results with round numbers, for the tests of plots, tables and claims. */
#pragma once

#include "support/testing.h"

/* Zeros stand for the defaults. */
typedef struct {
    const char *variant;
    int n;
    double seconds;
    double margin; /* of its interval, as a share of the time; 1% */
    int threads;   /* 1 */
    int seed;      /* 1 */
    const char *op, *status, *note, *params, *tuning; /* "mul" and "pass", and the rest are empty */
} made_row;

/* The rows, which end with {0}, are of the problem "p". A case does n·10⁹ flops on 10⁹ bytes and
 * draws 50 W. The machine's ceilings are 40 GFLOP/s and 10 GB/s. */
void write_results(const char *folder, const made_row *rows);

/* "fast" and "slow" at n=1 and 4, where the first is 2 and 8 times as fast. */
#define RACE                                                                                       \
    {"fast", 1, .seconds = 0.5}, {"slow", 1, .seconds = 1}, {"fast", 4, .seconds = 0.25},          \
    {                                                                                              \
        "slow", 4, .seconds = 2                                                                    \
    }
