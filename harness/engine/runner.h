/* Running the rows of one case, inside the worker. */
#pragma once

#include "engine/call.h"

/* Settles every row that is pending, unless the GPU is lost first: then it returns false, and the
 * process must be replaced. */
bool runner_run_case(const planned_case *planned, bool timed, outcome *rows, heartbeat *beat);
