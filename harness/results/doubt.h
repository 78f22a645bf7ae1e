/* Times that are recorded, but should not be believed. */
#pragma once

#include "device/machine.h"
#include "engine/outcome.h"

/* How such a note begins, by which stored rows are known. */
#define DOUBT_PREFIX "doubtful:"
#define DOUBT_FRESH_INPUTS DOUBT_PREFIX " timed on fresh inputs"

static inline bool is_mostly_disturbed(double disturbed, double samples)
{
    return 2 * disturbed >= samples;
}

/* Gives such a note to each of a sweep's rows that deserves one. */
void doubt_rows(const machine *here, const planned_case *planned, outcome *rows);
