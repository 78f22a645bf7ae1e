/* What all the cases of one line share: their rows, and their limits on sampling. */
#pragma once

#include "plan/plan.h"

/* Fills in all of a zeroed prototype but its case. Patterns in `args` must have been expanded. The
 * caller frees the rows, even after a failure. A tuning's parameter spaces are added to the plan.
 */
bool prototype_read(planned_case *prototype, plan *to, const catalog_entry *entry,
                    const settings *args, failure *why);
