/* The process in which cases run, seen from the main one.
 *
 * The main process starts neither CUDA nor OpenMP, so it can fork a worker at any time, and the
 * worker inherits the plan and the plug-ins. One worker serves until it crashes, hangs or is
 * retired.
 */
#pragma once

#include "device/machine.h"
#include "engine/runner.h"

#include <sys/types.h>

typedef struct {
    heartbeat beat;
    machine machine;
    outcome rows[];
} shared_page;

typedef struct {
    const plan *plan;
    shared_page *shared;
    size_t shared_bytes;
    pid_t process; /* 0 while there is none */
    int socket;
    uint64_t fresh_seed; /* drawn when it is opened */
    int64_t requests;    /* so far; each has fresh inputs of its own */
} worker;

/* Also describes the machine, in shared->machine; with its ceilings if the plan is timed. Call
 * worker_close whether or not this succeeds. */
bool worker_open(worker *w, const plan *work, failure *why);
void worker_close(worker *w);

/* The next round will run in a new process. */
void worker_retire(worker *w);

/* Later rounds are of this plan, whose cases have no more rows than the first plan's, or than a
 * heat if that is a tuning. Returns the plan before. */
const plan *worker_assign(worker *w, const plan *work);

/* Gives a round to those of a case's rows that are pending, as they are when all zeros. It fails if
 * a file of the case has changed. */
bool worker_run(worker *w, size_t index, outcome *rows, failure *why);
