/* Finding where a sweep stopped.
 *
 * Cases are written in the plan's order, so each file holds a beginning of what a whole sweep
 * writes. A case that is only partly there is cut off and runs again, since its rows are timed in
 * turns. Anything else is damage, and then no file is touched.
 */
#pragma once

#include "engine/outcome.h"

#include <jansson.h>

typedef struct {
    bool *has_case; /* for each case of the plan; the caller frees it */
    size_t case_count;
    size_t counts[ROW_STATUSES];
} progress;

/* Refuses unless `run` has the plan, inputs, build and machine of the earlier `runs`. */
bool resume_allowed(const char *folder, const json_t *runs, json_t *run, bool any_host,
                    failure *why);

/* Leaves only whole cases in the folder's files, and says which they are. */
bool resume_recover(progress *out, const char *folder, json_t *runs, const plan *work,
                    failure *why);
