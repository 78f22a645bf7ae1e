/* How long other processes kept this one's threads from their cores during a call. */
#pragma once

#include <stdbool.h>

typedef struct {
    bool threaded;
    long yields, preemptions;
    double cpu_seconds, queued_seconds;
} preemption_watch;

/* Without `threaded`, only the calling thread is watched. */
preemption_watch preemption_begin(bool threaded);

/* The seconds that were lost, of the `elapsed` since preemption_begin. */
double preemption_end(preemption_watch before, double elapsed);
