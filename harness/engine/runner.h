/* Running the rows of one case, inside the worker. */
#pragma once

#include "engine/outcome.h"

#include <stdatomic.h>

/* Lets the main process tell who has crashed or hung. */
typedef struct {
    atomic_int row;    /* whose code is running; -1 for the harness's own */
    atomic_uint calls; /* so far */
} heartbeat;

/* Settles every row that is pending, unless the GPU is lost first: then it returns false, and the
 * process must be replaced. */
bool runner_run_case(const planned_case *planned, bool timed, outcome *rows, heartbeat *beat);
