/* Taking a plan's cases through the worker.
 *
 * A time depends on the process and on the minute in which it is taken. So a sweep goes over its
 * cases several times, each time in a new worker, and a row gets some of its samples in each round.
 * A verification has one round.
 */
#pragma once

#include "engine/worker.h"

typedef struct {
    size_t index; /* of the case that has just had a round */
    int round;    /* from 0 */
    double share; /* of the whole work, by estimate */
} rounds_progress;

typedef struct {
    const bool *omitted; /* for each case of the plan; may be NULL */
    /* Gets each case when its rows are final, in the plan's order. False ends the run. */
    bool (*finished)(void *context, const planned_case *planned, outcome *rows, failure *why);
    void (*progress)(void *context, rounds_progress now); /* may be NULL */
    void *context;
} rounds_listener;

bool rounds_run(worker *w, rounds_listener listener, failure *why);

/* All the rounds of one case, one straight after another. Returns an outcome for each row, for the
 * caller to free, or NULL after a failure. */
outcome *rounds_run_case(worker *w, size_t index, failure *why);
