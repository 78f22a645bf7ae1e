#include "engine/direct.h"

#include "support/memory.h"

#include <stdlib.h>

static bool has_passed(const running_row *row, failure *why)
{
    const assay_verdict *verdict = &row->outcome->verdict;
    const row_status status = row->outcome->status;
    if (status == ROW_PASS) {
        return true;
    }
    if (!verdict->size) {
        return fail(why, status == ROW_SKIP ? EXIT_MACHINE_LACKS : EXIT_CHECK_FAILED, "%s",
                    verdict->note);
    }
    return status == ROW_SKIP
               ? fail(why, EXIT_CHECK_FAILED, "the answer cannot be checked: %s", verdict->note)
               : fail(why, EXIT_CHECK_FAILED, "%s failed the check (%s): %s",
                      row->planned->variant->name, verdict->check, verdict->note);
}

typedef struct {
    const assay_array *answer;
    profiler_switch *profiler;
} purpose;

static void make_calls(running_row *row, purpose wanted)
{
    const fixture *f = row->fixture;
    for (int i = 0; (wanted.answer || wanted.profiler) && i < f->input_count && row_is_pending(row);
         i++) {
        call_run(row, (call_request){i, .warm = true});
        if (wanted.answer && i == 0 && row_is_pending(row) && !f->mode.borrowed) {
            fixture_fetch(f, variant_memory(row->planned->variant), wanted.answer);
        }
    }
    if (wanted.profiler && row_is_pending(row)) {
        call_run(row, (call_request){0, row->planned->warm, .profiler = wanted.profiler});
    }
}

static bool run_row(const problem_case *test_case, planned_row row, fixture_mode mode,
                    purpose wanted, assay_verdict *verdict, failure *why)
{
    fixture f;
    running_row running = {&f, &row, allocate(1, sizeof(outcome)), .beat = &(heartbeat){0}};
    bool fine = fixture_open_as(&f, test_case, mode, why);
    if (fine) {
        call_open(&running);
        make_calls(&running, wanted);
        call_close(&running);
        fine = has_passed(&running, why);
    }
    if (verdict) {
        *verdict = running.outcome->verdict;
    }
    fixture_close(&f);
    free(running.outcome);
    return fine;
}

bool direct_run(const problem_case *test_case, planned_row row, fixture_mode mode,
                const assay_array *answer, assay_verdict *verdict, failure *why)
{
    return run_row(test_case, row, mode, (purpose){.answer = answer}, verdict, why);
}

bool direct_profile(const problem_case *test_case, planned_row row, profiler_switch *profiler,
                    failure *why)
{
    return run_row(test_case, row, (fixture_mode){0}, (purpose){.profiler = profiler}, NULL, why);
}

bool direct_probe(const problem_case *test_case, const assay_variant *variant, failure *why)
{
    const fixture_mode mode = {.borrowed = test_case->layout.arrays};
    return direct_run(test_case, default_row(variant), mode, NULL, NULL, why);
}
