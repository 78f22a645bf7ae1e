#include "engine/runner.h"

#include "engine/repeats.h"
#include "support/clock.h"
#include "support/memory.h"
#include "support/statistics.h"

enum {
    MIN_SAMPLES = 3,      /* even past the budget */
    SETTLED_SAMPLES = 12, /* before a tight interval is believed */
    USUAL_MAX_SAMPLES = 1000,
    MAX_RETAKES = 3, /* of a sample that was disturbed */
};

/* Sampling ends when the confidence interval is within this share of the median on both sides. */
static const double TIGHT = 0.01;

typedef struct {
    const planned_case *planned;
    bool timed;
    heartbeat *beat;
    fixture fixture;
} running_case;

static timed_call attempt(running_row *r)
{
    return call_run(r, r->planned->warm);
}

static bool wants_sample(const running_row *r, sampling limits)
{
    const size_t count = r->outcome->sample_count;
    if (!row_is_pending(r) || limits.samples) {
        return row_is_pending(r) && count < (size_t)limits.samples;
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
static timed_call time_once(running_case *c, running_row *r)
{
    if (!c->planned->test_case.family && r->outcome->calls % INPUTS) {
        attempt(r);
    }
    const timed_call timed = row_is_pending(r) ? attempt(r) : (timed_call){0};
    r->outcome->disturbances += timed.disturbed;
    return timed;
}

/* If every try is disturbed, the fastest stands. */
static timed_call time_undisturbed(running_case *c, running_row *r)
{
    timed_call best = time_once(c, r);
    for (int retakes = 0; retakes < MAX_RETAKES && best.disturbed && row_is_pending(r) &&
                          r->wasted < c->planned->limits.budget;
         retakes++) {
        const double start = clock_now();
        const timed_call next = time_once(c, r);
        best = !next.disturbed || next.seconds < best.seconds ? next : best;
        r->wasted += clock_now() - start;
    }
    return best;
}

static void take_sample(running_case *c, running_row *r)
{
    const double start = clock_now();
    outcome *result = r->outcome;
    r->sampling = true;
    const timed_call timed = time_undisturbed(c, r);
    result->seconds[result->sample_count] = timed.seconds;
    result->throttled[result->sample_count] = timed.throttled;
    result->disturbed[result->sample_count++] = timed.disturbed;
    r->spent += clock_now() - start;
}

/* The rows take turns, a sample each, so that drift hits them alike. */
static void sample(running_case *c, running_row *running, size_t count)
{
    for (bool more = true; more;) {
        more = false;
        for (running_row *r = running; r < running + count && !c->fixture.gpu_lost; r++) {
            if (wants_sample(r, c->planned->limits)) {
                take_sample(c, r);
                more = true;
            }
        }
    }
}

/* A call on each input verifies a row, and warms it up. A slow row meets the second
 * input in its first sample instead. */
static void warm_up(running_case *c, running_row *r)
{
    for (int i = 0; i < INPUTS && row_is_pending(r); i++) {
        if (attempt(r).seconds > c->planned->limits.budget / MIN_SAMPLES) {
            return;
        }
    }
}

/* The devices go one after the other, or the GPU would fall idle between its samples. */
static void run_rows_on(running_case *c, assay_memory memory, outcome *rows)
{
    AUTO_FREE running_row *running = allocate(c->planned->row_count, sizeof *running);
    size_t count = 0;
    for (size_t i = 0; i < c->planned->row_count && !c->fixture.gpu_lost; i++) {
        if (rows[i].status == ROW_PENDING && c->planned->rows[i].variant->memory == memory) {
            running_row *r = &running[count++];
            *r = (running_row){&c->fixture, &c->planned->rows[i], &rows[i], c->beat,
                               .index = (int)i};
            call_open(r);
            if (c->timed) {
                warm_up(c, r);
            } else {
                repeats_run(r, c->planned->limits);
            }
        }
    }
    if (c->timed) {
        sample(c, running, count);
    }
    const bool transfers =
        c->timed && c->fixture.work[ASSAY_MEMORY_CUDA] && memory == ASSAY_MEMORY_CUDA;
    const double transfer_seconds = transfers ? fixture_transfer_seconds(&c->fixture) : 0;
    for (size_t i = 0; i < count; i++) {
        running[i].outcome->transfer_seconds = transfer_seconds;
        call_close(&running[i]);
    }
}

bool runner_run_case(const planned_case *planned, bool timed, outcome *rows, heartbeat *beat)
{
    running_case c = {.planned = planned, .timed = timed, .beat = beat};
    failure why;
    heartbeat_set(beat, -1, true);
    const bool has_inputs = fixture_open(&c.fixture, &planned->test_case, &why);
    heartbeat_set(beat, -1, false);
    if (has_inputs) {
        run_rows_on(&c, ASSAY_MEMORY_CUDA, rows);
        run_rows_on(&c, ASSAY_MEMORY_PAGEABLE, rows);
        run_rows_on(&c, ASSAY_MEMORY_HOST, rows);
    } else {
        for (outcome *row = rows; row < rows + planned->row_count; row++) {
            if (row->status == ROW_PENDING) {
                row->lacks_memory = why.status == EXIT_MACHINE_LACKS;
                outcome_end(row, row->lacks_memory ? ROW_SKIP : ROW_FAIL, "%.255s", why.message);
            }
        }
    }
    heartbeat_set(beat, -1, true);
    fixture_close(&c.fixture);
    heartbeat_set(beat, -1, false);
    return !c.fixture.gpu_lost;
}
