#include "engine/runner.h"

#include "device/gpu.h"
#include "engine/fixture.h"
#include "engine/timer.h"
#include "engine/verdict.h"
#include "support/clock.h"
#include "support/memory.h"
#include "support/statistics.h"

#include <stdlib.h>

enum {
    MIN_SAMPLES = 3,      /* even past the budget */
    SETTLED_SAMPLES = 12, /* before a tight interval is believed */
    USUAL_MAX_SAMPLES = 1000,
};

/* Sampling ends when the confidence interval is within this share of the median on both sides. */
static const double TIGHT = 0.01;

typedef struct {
    const planned_row *planned;
    outcome *outcome;
    int index;
    assay_call call;
    assay_array arrays[ASSAY_MAX_ARRAYS];
    bool open;
    double spent; /* on sampling, the harness's own part included */
} runner;

typedef struct {
    const planned_case *planned;
    bool timed;
    heartbeat *beat;
    fixture fixture;
    assay_case view; /* variants are shown one case, whichever of its inputs they are given */
    bool gpu_lost;
} trial;

static void blame(trial *t, const runner *r)
{
    t->beat->calls++;
    t->beat->row = r ? r->index : -1;
}

static bool is_pending(const runner *r)
{
    return r->outcome->status == ROW_PENDING;
}

/* Ends the row unless the result is ASSAY_DONE. */
static bool note_result(runner *r, assay_result result)
{
    if (result != ASSAY_DONE) {
        const bool skipped = result == ASSAY_DECLINED || result == ASSAY_NO_MEMORY;
        r->outcome->lacks_memory = result == ASSAY_NO_MEMORY;
        outcome_end(r->outcome, skipped ? ROW_SKIP : ROW_FAIL, "%.255s",
                    *r->call.note ? r->call.note : "the variant gave up, with no reason");
    }
    return result == ASSAY_DONE;
}

static void open_runner(trial *t, runner *r)
{
    const assay_variant *variant = r->planned->variant;
    const bool on_gpu = variant_device(variant) == ASSAY_MEMORY_CUDA;
    if (on_gpu && (gpu_open() || !fixture_upload(&t->fixture, variant))) {
        r->outcome->lacks_memory = !gpu_open();
        outcome_end(r->outcome, ROW_SKIP, "%s",
                    gpu_open() ? gpu_open() : "the arrays do not fit in the GPU's memory");
        return;
    }
    arena_arrays(r->arrays, &t->fixture.map, NULL);
    r->call = (assay_call){
        sizeof r->call,      t->planned->test_case.problem->name,   variant, &t->view, r->arrays,
        r->planned->threads, .stream = on_gpu ? gpu_stream() : NULL};
    r->outcome->sample_count = 0;
    r->outcome->calls = 0;
    blame(t, r);
    r->open = !variant->open || note_result(r, variant->open(&r->call));
    blame(t, NULL);
}

static void close_runner(trial *t, runner *r)
{
    if (r->open && r->planned->variant->close && !t->gpu_lost) {
        blame(t, r);
        r->planned->variant->close(&r->call);
        blame(t, NULL);
    }
    if (r->open && is_pending(r) && !t->gpu_lost) {
        r->outcome->workspace_bytes = r->call.workspace_bytes;
        r->outcome->status = ROW_PASS;
    }
}

/* One call on the next input, judged. */
static timed_call attempt(trial *t, runner *r)
{
    const int input = r->outcome->calls++ % INPUTS;
    fixture_restore(&t->fixture, r->planned->variant, input, r->planned->warm || !t->timed,
                    r->arrays);
    blame(t, r);
    const timed_call timed = timer_run(&r->call);
    blame(t, NULL);
    if (timed.gpu_error) {
        t->gpu_lost = true;
        outcome_end(r->outcome, ROW_CRASH, "CUDA: %s", timed.gpu_error);
    } else if (note_result(r, timed.result)) {
        const assay_verdict verdict = fixture_check(&t->fixture, r->planned->variant, input);
        if (r->outcome->calls == 1 || !verdict_passes(&verdict) ||
            verdict.error > r->outcome->verdict.error) {
            r->outcome->verdict = verdict;
        }
        r->outcome->status = verdict_passes(&verdict) ? ROW_PENDING : verdict_status(&verdict);
    }
    return timed;
}

static bool wants_sample(const runner *r, sampling limits)
{
    const size_t count = r->outcome->sample_count;
    if (!is_pending(r) || limits.samples) {
        return is_pending(r) && count < (size_t)limits.samples;
    }
    if (count >= MIN_SAMPLES && (r->spent >= limits.budget || count >= USUAL_MAX_SAMPLES)) {
        return false;
    }
    if (count < SETTLED_SAMPLES) {
        return true;
    }
    const summary_statistics s = summarise(r->outcome->seconds, count);
    return s.low < (1 - TIGHT) * s.median || s.high > (1 + TIGHT) * s.median;
}

/* Of a user's data and its altered copy, which may be easier or harder, only the first is timed. */
static void take_sample(trial *t, runner *r)
{
    const double start = clock_now();
    if (!t->planned->test_case.family && r->outcome->calls % INPUTS) {
        attempt(t, r);
    }
    if (is_pending(r)) {
        const timed_call timed = attempt(t, r);
        r->outcome->seconds[r->outcome->sample_count] = timed.seconds;
        r->outcome->throttled[r->outcome->sample_count++] = timed.throttled;
    }
    r->spent += clock_now() - start;
}

/* The rows take turns, a sample each, so that drift hits them alike. */
static void sample(trial *t, runner *runners, size_t count)
{
    for (bool more = true; more;) {
        more = false;
        for (runner *r = runners; r < runners + count && !t->gpu_lost; r++) {
            if (wants_sample(r, t->planned->limits)) {
                take_sample(t, r);
                more = true;
            }
        }
    }
}

/* A call on each input verifies a row, and warms it up. A slow row of a sweep meets the second
 * input in its first sample instead. */
static void warm_up(trial *t, runner *r)
{
    const int asked = t->timed ? 0 : t->planned->limits.samples;
    for (int i = 0; (i < INPUTS || i < asked) && is_pending(r); i++) {
        if (attempt(t, r).seconds > t->planned->limits.budget / MIN_SAMPLES && t->timed) {
            return;
        }
    }
}

/* The devices go one after the other, or the GPU would fall idle between its samples. */
static void run_rows_on(trial *t, assay_memory memory, outcome *rows)
{
    runner *runners = allocate(t->planned->row_count, sizeof *runners);
    size_t count = 0;
    for (size_t i = 0; i < t->planned->row_count && !t->gpu_lost; i++) {
        if (rows[i].status == ROW_PENDING && t->planned->rows[i].variant->memory == memory) {
            runner *r = &runners[count++];
            *r = (runner){.planned = &t->planned->rows[i], .outcome = &rows[i], .index = (int)i};
            open_runner(t, r);
            warm_up(t, r);
        }
    }
    if (t->timed) {
        sample(t, runners, count);
    }
    const bool transfers =
        t->timed && t->fixture.work[ASSAY_MEMORY_CUDA] && memory == ASSAY_MEMORY_CUDA;
    const double transfer_seconds = transfers ? fixture_transfer_seconds(&t->fixture) : 0;
    for (size_t i = 0; i < count; i++) {
        runners[i].outcome->transfer_seconds = transfer_seconds;
        close_runner(t, &runners[i]);
    }
    free(runners);
}

bool runner_run_case(const planned_case *planned, bool timed, outcome *rows, heartbeat *beat)
{
    trial t = {
        .planned = planned, .timed = timed, .beat = beat, .view = case_view(&planned->test_case)};
    failure why;
    if (fixture_open(&t.fixture, &planned->test_case, &why)) {
        run_rows_on(&t, ASSAY_MEMORY_CUDA, rows);
        run_rows_on(&t, ASSAY_MEMORY_PAGEABLE, rows);
        run_rows_on(&t, ASSAY_MEMORY_HOST, rows);
    } else {
        for (outcome *row = rows; row < rows + planned->row_count; row++) {
            if (row->status == ROW_PENDING) {
                row->lacks_memory = why.status == EXIT_MACHINE_LACKS;
                outcome_end(row, row->lacks_memory ? ROW_SKIP : ROW_FAIL, "%.255s", why.message);
            }
        }
    }
    fixture_close(&t.fixture);
    return !t.gpu_lost;
}
