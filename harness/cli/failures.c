#include "cli/failures.h"

#include "engine/fixture.h"
#include "support/memory.h"

#include <math.h>
#include <stdio.h>

enum {
    SHOWN_FAILURES = 4, /* and after those, each variant's first */
    /* A command that expects this many faults shows none with a chance of e⁻¹⁰. */
    EXPECTED_FAULTS = 10,
};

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

static variant_record *record_of(failure_list *list, const assay_variant *variant)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->records[i].variant == variant) {
            return &list->records[i];
        }
    }
    list->records = grow(list->records, list->count, sizeof *list->records);
    list->records[list->count] = (variant_record){.variant = variant};
    return &list->records[list->count++];
}

/* A fault may follow a count that runs on from row to row, so the variant's earlier rows show how
 * rare it can be. */
static int calls_to_repeat(const variant_record *record, const outcome *result)
{
    const double in_row = (result->calls + result->later_calls) / fmax(result->faults, 1);
    const bool is_rare = result->calls > INPUTS || in_row > INPUTS;
    const double calls = EXPECTED_FAULTS * fmax(in_row, record->calls / record->faults);
    return is_rare ? (int)fmin(fmax(calls, result->calls), MAX_CALLS) : 0;
}

static void print_command(const invocation *asked, failed_row failed)
{
    const problem_case test_case = failed_case(failed);
    AUTO_FREE char *args = case_args(&test_case);
    AUTO_FREE char *line = repeat_command(asked, failed, args);
    printf("  %s\n", line);
}

static void print_failure(const invocation *asked, failed_row failed, const outcome *result)
{
    const assay_verdict *verdict = &result->verdict;
    printf("%s %s: %s", status_name(result->status), failed.row->variant->name, verdict->note);
    if (*verdict->check) {
        const assay_named_error fault = verdict_fault(verdict);
        printf(" (check %s, %.15s %g, bound %g)", verdict->check, fault.name, fault.error,
               fault.bound);
    }
    putchar('\n');
    print_command(asked, failed);
}

void failures_add(failure_list *list, const invocation *asked, const planned_case *planned,
                  size_t index, const outcome *result)
{
    variant_record *record = record_of(list, planned->rows[index].variant);
    record->calls += result->calls + result->later_calls;
    if (!status_is_failure(result->status)) {
        return;
    }
    record->faults += fmax(result->faults, 1);
    const failed_row failed = {planned,       &planned->rows[index],
                               result->calls, calls_to_repeat(record, result),
                               result->input, result->seed};
    const bool is_first = record->failures++ == 0;
    if (is_first || is_smaller(&planned->test_case, &record->smallest.planned->test_case)) {
        record->smallest = failed;
    }
    if (list->total++ < SHOWN_FAILURES || is_first || list->shows_all) {
        print_failure(asked, failed, result);
    } else {
        record->unshown++;
    }
}

bool failures_conclude(const failure_list *list, const invocation *asked, failure *why)
{
    for (size_t i = 0; i < list->count; i++) {
        const variant_record *record = &list->records[i];
        if (record->failures == 0) {
            continue;
        }
        AUTO_FREE char *args = case_args(&record->smallest.planned->test_case);
        printf("smallest failure of %s in this run: %s\n", record->variant->name, args);
        if (record->unshown > 0) {
            print_command(asked, record->smallest);
            printf("  %zu of its %zu failures are not shown; --out and --junit record them all\n",
                   record->unshown, record->failures);
        }
        if (option_value(asked, "save") && !save_failure(asked, record->smallest, why)) {
            return false;
        }
    }
    return true;
}
