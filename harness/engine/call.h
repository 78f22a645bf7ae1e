/* The one path by which a variant is called, whatever the command: open, call and judge, close. */
#pragma once

#include "engine/fixture.h"
#include "engine/outcome.h"
#include "engine/timer.h"

#include <stdatomic.h>

/* Lets the main process tell who has crashed or hung. */
typedef struct {
    atomic_int row;    /* whose code is running; -1 for the harness's own */
    atomic_uint calls; /* so far */
} heartbeat;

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
    bool open;
    double spent; /* on sampling, the harness's own part included */
} running_row;

static inline bool row_is_pending(const running_row *row)
{
    return row->outcome->status == ROW_PENDING;
}

void call_open(running_row *row);

/* One call on the next input, timed and judged. Unless `warm`, the caches are flushed first. */
timed_call call_run(running_row *row, bool warm);

/* A row that is still pending passes, unless the GPU has been lost. */
void call_close(running_row *row);
