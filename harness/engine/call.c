#include "engine/call.h"

#include "device/gpu.h"

static void set_running(const running_row *row, bool running)
{
    heartbeat_set(row->beat, running ? row->index : -1, false);
}

/* Ends the row unless the result is ASSAY_DONE. */
static bool note_result(running_row *row, assay_result result)
{
    if (result != ASSAY_DONE) {
        const bool skipped = result == ASSAY_DECLINED || result == ASSAY_NO_MEMORY;
        row->outcome->lacks_means = result == ASSAY_NO_MEMORY;
        outcome_end(row->outcome, skipped ? ROW_SKIP : ROW_FAIL, "%.255s",
                    *row->call.note ? row->call.note : "the variant gave up, with no reason");
    }
    return result == ASSAY_DONE;
}

void call_open(running_row *row)
{
    fixture *f = row->fixture;
    const assay_variant *variant = row->planned->variant;
    const bool on_gpu = variant_device(variant) == ASSAY_MEMORY_CUDA;
    set_running(row, true);
    const char *declined = row_declined(f->test_case, row->planned);
    set_running(row, false);
    if (declined) {
        outcome_end(row->outcome, ROW_SKIP, "%.255s", declined);
        return;
    }
    if (on_gpu && (gpu_open() || !fixture_upload(f, variant))) {
        row->outcome->lacks_means = !gpu_open();
        outcome_end(row->outcome, ROW_SKIP, "%s",
                    gpu_open() ? gpu_open() : "the arrays do not fit in the GPU's memory");
        return;
    }
    failure why;
    variant = source_variant(f->test_case->problem->name,
                             (configured_variant){variant, row->planned->configuration}, &why);
    if (!variant) {
        outcome_end_with(row->outcome, &why);
        return;
    }
    arena_arrays(row->arrays, &f->map, NULL);
    row->params = params_of(row->planned->variant, row->planned->configuration);
    /* A variant is shown the first input's case, whichever input it is given. */
    row->call = (assay_call){.size = sizeof row->call,
                             .problem = f->test_case->problem->name,
                             .variant = variant,
                             .of = &f->inputs[0].test_case,
                             .arrays = row->arrays,
                             .threads = row->planned->threads,
                             .stream = on_gpu ? gpu_stream() : NULL,
                             .params = row->params.values,
                             .param_count = row->params.count};
    row->outcome->calls = 0;
    set_running(row, true);
    row->open = !variant->open || note_result(row, variant->open(&row->call));
    set_running(row, false);
}

bool call_renew(running_row *row, uint64_t seed)
{
    failure why;
    heartbeat_set(row->beat, -1, true);
    const bool fine = fixture_renew(row->fixture, seed, &why);
    set_running(row, false);
    if (!fine) {
        outcome_end_with(row->outcome, &why);
    }
    return fine;
}

/* An input from another seed than the case's can fail a row. Otherwise it leaves no trace, so that
 * the same sweep gives the same errors and skips. */
static void record_verdict(running_row *row, assay_verdict verdict)
{
    outcome *result = row->outcome;
    const row_status status = verdict_status(&verdict);
    if (result->seed != row->fixture->test_case->seed && status != ROW_FAIL) {
        return;
    }
    if (!result->verdict.size || status != ROW_PASS) {
        result->verdict = verdict;
    }
    verdict_keep_worst(&result->verdict, &verdict);
    result->status = status == ROW_PASS ? ROW_PENDING : status;
}

static void note_gpu_error(running_row *row, const char *error)
{
    if (error) {
        row->fixture->gpu_lost = true;
        outcome_end(row->outcome, ROW_CRASH, "CUDA: %s", error);
    }
}

static void count_call(running_row *row, int input)
{
    fixture_input *shown = &row->fixture->inputs[input];
    row->outcome->calls++;
    row->outcome->input = input;
    row->outcome->seed = fixture_seed(shown->test_case.seed, input);
    shown->shown_to_plugin |= row->planned->from_plugin;
}

void call_queue(running_row *row)
{
    count_call(row, 0);
    set_running(row, true);
    note_result(row, row->call.variant->run(&row->call));
}

void call_await(running_row *row)
{
    note_gpu_error(row, gpu_wait());
    set_running(row, false);
}

void call_judge(running_row *row, int input)
{
    if (row_is_pending(row) && !row->fixture->mode.unchecked) {
        heartbeat_set(row->beat, row->index, true);
        const assay_variant *variant = row->planned->variant;
        const assay_verdict verdict = fixture_check(row->fixture, variant, input);
        const char *reason = fixture_reason_to_skip(row->fixture, variant, input, &verdict);
        if (reason) {
            outcome_end(row->outcome, ROW_SKIP, "%.255s", reason);
        } else {
            record_verdict(row, verdict);
        }
        set_running(row, false);
    }
}

static void switch_profiler(call_request request, bool on)
{
    if (request.profiler) {
        request.profiler(on);
    }
}

timed_call call_run(running_row *row, call_request request)
{
    count_call(row, request.input);
    fixture_restore(row->fixture, row->planned->variant, request.input, request.warm, row->arrays);
    set_running(row, true);
    switch_profiler(request, true);
    const timed_call timed = timer_run(&row->call, request.watched, request.gate_seconds);
    switch_profiler(request, false);
    set_running(row, false);
    note_result(row, timed.result);
    note_gpu_error(row, timed.gpu_error);
    call_judge(row, request.input);
    return timed;
}

void call_close(running_row *row)
{
    if (!row->open || row->fixture->gpu_lost) {
        return;
    }
    if (row->call.variant->close) {
        set_running(row, true);
        row->call.variant->close(&row->call);
        set_running(row, false);
    }
    if (row_is_pending(row)) {
        row->outcome->workspace_bytes = row->call.workspace_bytes;
        row->outcome->status = ROW_PASS;
    }
}
