/* What verify and sweep say of the rows that fail: how to repeat each, and which were smallest. */
#pragma once

#include "cli/options.h"
#include "engine/outcome.h"

typedef struct {
    const planned_case *planned;
    const planned_row *row;
    int calls; /* of the variant, of which the last failed */
} failed_row;

typedef struct {
    failed_row *smallest; /* one for each variant that failed; the caller frees them */
    size_t count;
} failure_list;

/* Prints a failure with the command that repeats it. */
void failures_add(failure_list *list, const invocation *asked, const planned_case *planned,
                  size_t index, const outcome *result);

/* Prints the smallest, and saves them if that was asked for. No worker may be forked afterwards. */
bool failures_conclude(const failure_list *list, const invocation *asked, failure *why);

/* `assay verify` on the case with these words, for the caller to free. */
char *repeat_command(const invocation *asked, failed_row failed, const char *args);
