#include "cli/failures.h"

#include "support/memory.h"

#include <stdio.h>

static double entries_of(const problem_case *test_case)
{
    double entries = 0;
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        entries +=
            (double)test_case->layout.arrays[i].rows * (double)test_case->layout.arrays[i].cols;
    }
    return entries;
}

/* The bytes tell padded cases from plain ones. */
static bool is_smaller(const problem_case *a, const problem_case *b)
{
    return entries_of(a) != entries_of(b) ? entries_of(a) < entries_of(b)
                                          : case_bytes(a) < case_bytes(b);
}

static void keep_if_smallest(failure_list *list, failed_row failed)
{
    const problem_case *test_case = &failed.planned->test_case;
    for (size_t i = 0; i < list->count; i++) {
        failed_row *kept = &list->smallest[i];
        if (kept->row->variant == failed.row->variant &&
            kept->planned->test_case.problem == test_case->problem) {
            *kept = is_smaller(test_case, &kept->planned->test_case) ? failed : *kept;
            return;
        }
    }
    list->smallest = grow(list->smallest, list->count, sizeof *list->smallest);
    list->smallest[list->count++] = failed;
}

void failures_add(failure_list *list, const invocation *asked, const planned_case *planned,
                  size_t index, const outcome *result)
{
    const failed_row failed = {planned, &planned->rows[index], result->calls};
    const assay_verdict *verdict = &result->verdict;
    printf("%s %s: %s", status_name(result->status), failed.row->variant->name, verdict->note);
    if (*verdict->check) {
        printf(" (check %s, error %g, bound %g)", verdict->check, verdict->error, verdict->bound);
    }
    AUTO_FREE char *args = case_args(&planned->test_case);
    AUTO_FREE char *line = repeat_command(asked, failed, args);
    printf("\n  %s\n", line);
    keep_if_smallest(list, failed);
}

bool failures_conclude(const failure_list *list, const invocation *asked, failure *why)
{
    for (size_t i = 0; i < list->count; i++) {
        const failed_row failed = list->smallest[i];
        AUTO_FREE char *args = case_args(&failed.planned->test_case);
        printf("smallest failure of %s in this run: %s\n", failed.row->variant->name, args);
        if (option_value(asked, "save") && !save_failure(asked, failed, why)) {
            return false;
        }
    }
    return true;
}
