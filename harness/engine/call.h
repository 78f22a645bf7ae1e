/* The one path by which a variant is called, whatever the command: open, call and judge, close. */
#pragma once

#include "engine/fixture.h"
#include "engine/outcome.h"
#include "engine/timer.h"

#include <stdatomic.h>

/* Lets the main process tell who has crashed or hung. */
typedef struct {
    atomic_int row; /* whose variant is running, or whose answer is being checked; else -1 */
    atomic_bool in_problem; /* one of the problem's own functions is running */
    atomic_uint calls;      /* so far */
} heartbeat;

static inline void heartbeat_set(heartbeat *beat, int row, bool in_problem)
{
    beat->calls++;
    beat->in_problem = in_problem;
    beat->row = row;
}

/* A row while it runs. Whatever goes wrong ends its outcome, which is pending until then. */
typedef struct {
    fixture *fixture;
    const planned_row *planned;
    outcome *outcome;
    heartbeat *beat;
    int index; /* among the case's rows */
    /* The rest starts as zeros. */
    assay_call call;
    assay_array arrays[ASSAY_MAX_ARRAYS];
    param_values params;
    bool open;
    double call_seconds;   /* in the warm-up */
    double launch_seconds; /* of the last sample */
    double spent;          /* on this round's sampling, the harness's own part included */
    double wasted;         /* of that, on samples that were taken again */
} running_row;

static inline bool row_is_pending(const running_row *row)
{
    return row->outcome->status == ROW_PENDING;
}

void call_open(running_row *row);

/* Makes the fixture's second input anew from a seed, or ends the row and returns false. */
bool call_renew(running_row *row, uint64_t seed);

typedef void profiler_switch(bool on);

typedef struct {
    int input;
    bool warm; /* if not, the caches are flushed first */
    /* As for timer_run. */
    bool watched;
    double gate_seconds;
    profiler_switch *profiler; /* may be NULL */
} call_request;

/* One call, timed and judged. */
timed_call call_run(running_row *row, call_request request);

/* The parts of that, for a loop that must not pause: an untimed call on the arrays as they are,
 * waiting for the GPU, and judging what the last call has left. */
void call_queue(running_row *row);
void call_await(running_row *row);
void call_judge(running_row *row, int input);

/* A row that is still pending passes, unless the GPU has been lost. */
void call_close(running_row *row);
