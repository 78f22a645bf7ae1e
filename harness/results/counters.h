/* The few hardware counters that explain a call's time, out of a profiler's CSV. */
#pragma once

#include "results/table.h"

#define WHOLE_CALL "call"

typedef struct {
    char *part; /* WHOLE_CALL, or a kernel's name */
    const char *name, *unit;
    double value; /* NaN if the machine does not count it */
} counter;

/* The whole call's come first, and then each kernel's, from the slowest down. */
typedef struct {
    counter *items;
    size_t count;
} counter_list;

/* What to ask each profiler for, separated by commas. The caller frees them. */
char *counters_ncu_metrics(void);
char *counters_perf_events(void);

/* `least_bytes` is the traffic that the case cannot avoid, or 0. The first reads the raw page in
 * base units, and the second the output of `perf stat -x,`. */
bool counters_read_ncu(counter_list *to, const char *path, double least_bytes, failure *why);
bool counters_read_perf(counter_list *to, const char *path, double least_bytes, failure *why);

/* Of the whole call; NaN if there is none. */
double counters_value(const counter_list *list, const char *name);

bool counters_write(const counter_list *list, const char *path, failure *why);
void counters_free(counter_list *list);
