/* The process in which cases run, seen from the main one.
 *
 * The main process starts neither CUDA nor OpenMP, so it can fork a worker at any time, and the
 * worker inherits the plan and the plug-ins. One worker serves until it crashes or hangs.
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
} worker;

/* Also describes the machine, in shared->machine; with its ceilings if the plan is timed. Call
 * worker_close whether or not this succeeds. */
bool worker_open(worker *w, const plan *work, failure *why);
void worker_close(worker *w);

/* Settles every row of a case, in shared->rows. It fails if a file of the case has changed. */
bool worker_run(worker *w, size_t index, failure *why);
