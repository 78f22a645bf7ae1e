/* What it takes to reproduce a failure: a command, and with --save its input. */
#pragma once

#include "cli/options.h"
#include "plan/plan.h"

typedef struct {
    const planned_case *planned;
    const planned_row *row;
    int calls;           /* of the variant, of which the last failed */
    int calls_to_repeat; /* 0 if the first two will do */
    int input;           /* of that call, in the case with this seed */
    uint64_t seed;
} failed_row;

/* The row's case, or if a fresh input failed, the case that has that input. */
problem_case failed_case(failed_row failed);

/* `assay verify` on the case with these arguments, for the caller to free. */
char *repeat_command(const invocation *asked, failed_row failed, const char *args);

/* Writes the input of the call that failed into a new folder under that of --save, with the
 * commands that replay it, and prints those. */
bool save_failure(const invocation *asked, failed_row failed, failure *why);
