#include "engine/runner.h"

#include "support/clock.h"
#include "support/memory.h"
#include "support/statistics.h"

enum {
    MIN_SAMPLES = 3,      /* even past the budget */
    SETTLED_SAMPLES = 12, /* before a tight interval is believed */
    USUAL_MAX_SAMPLES = 1000,
};

/* Sampling ends when the confidence interval is within this share of the median on both sides. */
static const double TIGHT = 0.01;

typedef struct {
    const planned_case *planned;
    bool timed;
    heartbeat *beat;
    fixture fixture;
} running_case;

static timed_call attempt(const running_case *c, running_row *r)
{
    return call_run(r, r->planned->warm || !c->timed);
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
static void take_sample(running_case *c, running_row *r)
{
    const double start = clock_now();
    if (!c->planned->test_case.family && r->outcome->calls % INPUTS) {
        attempt(c, r);
    }
    if (row_is_pending(r)) {
        const timed_call timed = attempt(c, r);
        r->outcome->seconds[r->outcome->sample_count] = timed.seconds;
        r->outcome->throttled[r->outcome->sample_count++] = timed.throttled;
    }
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

/* A call on each input verifies a row, and warms it up. A slow row of a sweep meets the second
 * input in its first sample instead. */
static void warm_up(running_case *c, running_row *r)
{
    const int asked = c->timed ? 0 : c->planned->limits.samples;
    for (int i = 0; (i < INPUTS || i < asked) && row_is_pending(r); i++) {
        if (attempt(c, r).seconds > c->planned->limits.budget / MIN_SAMPLES && c->timed) {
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
            warm_up(c, r);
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
    if (fixture_open(&c.fixture, &planned->test_case, &why)) {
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
    fixture_close(&c.fixture);
    return !c.fixture.gpu_lost;
}
