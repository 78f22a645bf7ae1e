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
        row->outcome->lacks_memory = result == ASSAY_NO_MEMORY;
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
    if (on_gpu && (gpu_open() || !fixture_upload(f, variant))) {
        row->outcome->lacks_memory = !gpu_open();
        outcome_end(row->outcome, ROW_SKIP, "%s",
                    gpu_open() ? gpu_open() : "the arrays do not fit in the GPU's memory");
        return;
    }
    arena_arrays(row->arrays, &f->map, NULL);
    /* A variant is shown the first input's case, whichever input it is given. */
    row->call = (assay_call){.size = sizeof row->call,
                             .problem = f->test_case->problem->name,
                             .variant = variant,
                             .of = &f->inputs[0].test_case,
                             .arrays = row->arrays,
                             .threads = row->planned->threads,
                             .stream = on_gpu ? gpu_stream() : NULL};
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
    if (!result->verdict.size || status != ROW_PASS || verdict.error > result->verdict.error) {
        result->verdict = verdict;
    }
    result->status = status == ROW_PASS ? ROW_PENDING : status;
}

timed_call call_run(running_row *row, call_request request)
{
    fixture *f = row->fixture;
    const assay_variant *variant = row->planned->variant;
    outcome *result = row->outcome;
    result->calls++;
    result->input = request.input;
    result->seed = fixture_seed(f->inputs[request.input].test_case.seed, request.input);
    f->inputs[request.input].shown_to_plugin |= row->planned->from_plugin;
    fixture_restore(f, variant, request.input, request.warm, row->arrays);
    set_running(row, true);
    const timed_call timed = timer_run(&row->call, request.watched, request.gate_seconds);
    set_running(row, false);
    if (timed.gpu_error) {
        f->gpu_lost = true;
        outcome_end(result, ROW_CRASH, "CUDA: %s", timed.gpu_error);
    } else if (note_result(row, timed.result) && !f->mode.unchecked) {
        heartbeat_set(row->beat, row->index, true);
        record_verdict(row, fixture_check(f, variant, request.input));
        set_running(row, false);
    }
    return timed;
}

void call_close(running_row *row)
{
    if (!row->open || row->fixture->gpu_lost) {
        return;
    }
    if (row->planned->variant->close) {
        set_running(row, true);
        row->planned->variant->close(&row->call);
        set_running(row, false);
    }
    if (row_is_pending(row)) {
        row->outcome->workspace_bytes = row->call.workspace_bytes;
        row->outcome->status = ROW_PASS;
    }
}
