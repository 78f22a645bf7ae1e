/* What verify and sweep say of the rows that fail: how to repeat each, and which were smallest. */
#pragma once

#include "cli/save.h"
#include "engine/outcome.h"

typedef struct {
    failed_row *smallest; /* one for each variant that failed; the caller frees them */
    size_t count;
} failure_list;

/* Prints a failure with the command that repeats it. */
void failures_add(failure_list *list, const invocation *asked, const planned_case *planned,
                  size_t index, const outcome *result);

/* Prints the smallest, and saves them if that was asked for. No worker may be forked afterwards. */
bool failures_conclude(const failure_list *list, const invocation *asked, failure *why);
