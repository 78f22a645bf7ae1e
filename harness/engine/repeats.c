#include "engine/repeats.h"

#include "support/clock.h"
#include "support/memory.h"

enum {
    MAX_REPEATS = 10000,
    ENOUGH_FAULTS = 10, /* to know how often, within a factor of two */
};

static const double COUNTING_SECONDS = 0.1;

/* Bytes a second, at which an input is restored and an answer compared. */
static const double HANDLING_RATE = 1e9;

/* The inputs take turns. */
static timed_call call_next(running_row *row)
{
    return call_run(row, (call_request){row->outcome->calls % INPUTS, .warm = true});
}

static void add_frequency(outcome *result)
{
    char *note = result->verdict.note;
    AUTO_FREE char *frequency = format_text("; wrong in %d of %d calls", result->faults,
                                            result->calls + result->later_calls);
    const size_t bytes = strlen(frequency) + 1;
    memcpy(note + strnlen(note, ASSAY_NOTE_SIZE - bytes), frequency, bytes);
}

/* The row keeps its first failure. */
static void count_faults(running_row *row, double call_seconds)
{
    outcome *result = row->outcome;
    const assay_verdict first = result->verdict;
    const int first_call = result->calls;
    const double deadline = clock_now() + COUNTING_SECONDS - call_seconds;
    result->faults = 1;
    while ((result->status == ROW_FAIL || row_is_pending(row)) && result->faults < ENOUGH_FAULTS &&
           result->calls < first_call + MAX_REPEATS && clock_now() < deadline) {
        result->status = ROW_PENDING;
        call_next(row);
        result->faults += result->status == ROW_FAIL;
    }
    result->later_calls = result->calls - first_call;
    result->calls = first_call;
    result->input = (first_call - 1) % INPUTS;
    result->status = ROW_FAIL;
    result->verdict = first;
    result->lacks_means = false;
    if (result->faults < result->calls + result->later_calls) {
        add_frequency(result);
    }
}

void repeats_run(running_row *row, sampling limits)
{
    const outcome *result = row->outcome;
    double call_seconds = 0;
    while (row_is_pending(row) && (result->calls < INPUTS || result->calls < limits.samples)) {
        call_seconds = call_next(row).seconds;
    }
    call_seconds += case_bytes(row->fixture->test_case) / HANDLING_RATE;
    const bool repeats = !limits.samples && role_is_under_test(row->planned->variant->role);
    const double deadline = clock_now() + limits.repeat_seconds - call_seconds;
    while (repeats && row_is_pending(row) && result->calls < MAX_REPEATS &&
           clock_now() < deadline) {
        call_next(row);
    }
    if (result->status == ROW_FAIL && result->calls > 0) {
        count_faults(row, call_seconds);
    }
}
