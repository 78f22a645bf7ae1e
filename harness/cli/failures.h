/* What verify and sweep say of the rows that fail: how to repeat them, and which were smallest. */
#pragma once

#include "cli/save.h"
#include "engine/outcome.h"

/* One variant's record in a run. */
typedef struct {
    const assay_variant *variant;
    double calls, faults; /* in all its rows */
    size_t failures, unshown;
    failed_row smallest;
} variant_record;

typedef struct {
    variant_record *records; /* the caller frees them */
    size_t count;
    size_t total;   /* of the failures */
    bool shows_all; /* rather than a screenful */
} failure_list;

/* Takes note of any row. A failure is printed with the command that repeats it. */
void failures_add(failure_list *list, const invocation *asked, const planned_case *planned,
                  size_t index, const outcome *result);

/* Prints the smallest, and saves them if that was asked for. No worker may be forked afterwards. */
bool failures_conclude(const failure_list *list, const invocation *asked, failure *why);
