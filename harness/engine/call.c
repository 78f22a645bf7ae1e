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
    row->outcome->sample_count = 0;
    row->outcome->calls = row->outcome->disturbances = 0;
    set_running(row, true);
    row->open = !variant->open || note_result(row, variant->open(&row->call));
    set_running(row, false);
}

timed_call call_run(running_row *row, bool warm)
{
    outcome *result = row->outcome;
    const int input = result->calls++ % INPUTS;
    fixture_restore(row->fixture, row->planned->variant, input, warm, row->arrays);
    set_running(row, true);
    const timed_call timed = timer_run(&row->call, row->sampling);
    set_running(row, false);
    if (timed.gpu_error) {
        row->fixture->gpu_lost = true;
        outcome_end(result, ROW_CRASH, "CUDA: %s", timed.gpu_error);
    } else if (note_result(row, timed.result) && !row->fixture->mode.unchecked) {
        heartbeat_set(row->beat, row->index, true);
        const assay_verdict verdict = fixture_check(row->fixture, row->planned->variant, input);
        set_running(row, false);
        if (result->calls == 1 || !verdict_passes(&verdict) ||
            verdict.error > result->verdict.error) {
            result->verdict = verdict;
        }
        result->status = verdict_passes(&verdict) ? ROW_PENDING : verdict_status(&verdict);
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
