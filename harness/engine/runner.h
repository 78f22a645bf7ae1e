/* Running the rows of one case for one round, inside the worker. */
#pragma once

#include "engine/call.h"

typedef struct {
    bool timed;
    uint64_t fresh_seed; /* from which this round's fresh inputs are drawn */
    heartbeat *beat;
    bool energy; /* is measured after a row's last samples */
} round_settings;

/* Ends the round for every row that is pending, unless the GPU is lost first: then it returns
 * false, and the process must be replaced. */
bool runner_run_case(const planned_case *planned, round_settings round, outcome *rows);
