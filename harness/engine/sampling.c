#include "engine/sampling.h"

#include "support/clock.h"
#include "support/statistics.h"

#include <math.h>

enum {
    USUAL_ROUNDS = 6,
    MAX_WARM_UPS = 4,
    MIN_SAMPLES = 3,      /* even past the budget */
    SETTLED_SAMPLES = 12, /* before a tight interval is believed */
    SETTLED_IN_ROUND = 5,
    USUAL_MAX_SAMPLES = 1000,
    MAX_RETAKES = 3, /* of a sample that was disturbed */
    GATED_IN_ROUND = 5,
};

/* The first round ends when the confidence interval is within this share of its median. */
static const double TIGHT = 0.01;

/* A case is not made a second time if that takes more than this many budgets. */
static const double MAX_ROUND_BUDGETS = 2;

/* Bytes a second, at which a case's arrays are allocated, uploaded and freed. */
static const double SETUP_RATE = 5e9;

/* The gate is held for twice what the host needs to queue the work, within these limits. */
static const double LEAST_GATE_SECONDS = 1e-3;
static const double MOST_GATE_SECONDS = 0.05;

/* A first call may be slow only for loading its code, which earlier rounds have shown. */
void sampling_warm_up(running_row *row, int input, sampling limits)
{
    const outcome *result = row->outcome;
    const double known = result->sample_count ? result->seconds[0] : INFINITY;
    for (int calls = 1; calls <= MAX_WARM_UPS && row_is_pending(row); calls++) {
        const call_request request = {input, .warm = row->planned->warm};
        row->call_seconds = fmin(known, call_run(row, request).seconds);
        if (calls * row->call_seconds > limits.budget / (MIN_SAMPLES * USUAL_ROUNDS)) {
            return;
        }
    }
}

/* Further rounds must make and check the input again, and warm the rows up. They may take half a
 * budget a row for that, and one half more. */
static int affordable_rounds(const running_row *rows, size_t count, sampling limits)
{
    double cost = fixture_seconds_per_input(rows->fixture) +
                  case_bytes(rows->fixture->test_case) / SETUP_RATE;
    for (const running_row *r = rows; r < rows + count; r++) {
        cost += r->call_seconds;
    }
    const double further = floor(limits.budget * (double)(count + 1) / 2 / cost);
    return cost > MAX_ROUND_BUDGETS * limits.budget
               ? 1
               : 1 + (int)fmax(1, fmin(further, USUAL_ROUNDS - 1));
}

/* How many of `total` samples are due by the end of this round. */
static size_t due_by_now(const outcome *row, int total)
{
    return (size_t)ceil((double)total * (row->rounds + 1) / row->planned_rounds);
}

static bool is_tight(const outcome *row)
{
    if (row->sample_count < SETTLED_IN_ROUND ||
        row->sample_count < due_by_now(row, SETTLED_SAMPLES)) {
        return false;
    }
    const summary_statistics s = summarise(row->seconds, row->sample_count);
    return s.low >= (1 - TIGHT) * s.median && s.high <= (1 + TIGHT) * s.median;
}

static double round_budget(const running_row *r, sampling limits)
{
    return limits.budget / r->outcome->planned_rounds;
}

static bool is_sampling(const running_row *r)
{
    return row_is_pending(r) && sampling_wants_round(r->outcome) && !r->fixture->gpu_lost;
}

/* Later rounds take as many samples as the first, so that none outweighs the others. */
static bool wants_sample(const running_row *r, sampling limits)
{
    const outcome *row = r->outcome;
    if (limits.samples) {
        return row->sample_count < due_by_now(row, limits.samples);
    }
    const size_t in_round = row->sample_count - outcome_round_start(row, row->rounds);
    if (in_round == 0 || row->sample_count < due_by_now(row, MIN_SAMPLES)) {
        return true;
    }
    if (r->spent >= round_budget(r, limits) ||
        row->sample_count >= due_by_now(row, USUAL_MAX_SAMPLES)) {
        return false;
    }
    return row->rounds == 0 ? !is_tight(row) : in_round < outcome_round_start(row, 1);
}

static timed_call time_once(running_row *r)
{
    const timed_call timed = call_run(r, sampling_request(r, 0));
    r->outcome->disturbances += timed.disturbed;
    return timed;
}

/* If every try is disturbed, the fastest stands. */
static timed_call time_undisturbed(running_row *r, double budget)
{
    timed_call best = time_once(r);
    for (int retakes = 0;
         retakes < MAX_RETAKES && best.disturbed && row_is_pending(r) && r->wasted < budget;
         retakes++) {
        const double start = clock_now();
        const timed_call next = time_once(r);
        best = !next.disturbed || next.seconds < best.seconds ? next : best;
        r->wasted += clock_now() - start;
    }
    return best;
}

static void take_sample(running_row *r, sampling limits)
{
    const double start = clock_now();
    outcome *result = r->outcome;
    const timed_call timed = time_undisturbed(r, round_budget(r, limits));
    result->seconds[result->sample_count] = timed.seconds;
    result->marks[result->sample_count++] =
        (sample_marks){(uint8_t)result->rounds, timed.throttled, timed.disturbed};
    r->launch_seconds = timed.launch_seconds;
    r->spent += clock_now() - start;
}

/* A gate can spare a call no more than the host spends on it. Were the time shorter still, the
 * variant would be doing less behind the gate than without it. */
static void take_device_samples(running_row *r, sampling limits)
{
    outcome *result = r->outcome;
    call_request request = sampling_request(r, 0);
    request.gate_seconds = LEAST_GATE_SECONDS + 2 * r->launch_seconds;
    const double fastest = summarise(result->seconds, result->sample_count).least;
    const double least = fastest - 2 * r->launch_seconds;
    const double affordable = fmax(round_budget(r, limits) / 2 / fastest, !result->device_count);
    for (int i = 1;
         i <= GATED_IN_ROUND && i <= affordable && is_sampling(r) &&
         request.gate_seconds <= MOST_GATE_SECONDS && result->device_count < MAX_DEVICE_SAMPLES;
         i++) {
        const timed_call timed = call_run(r, request);
        if (timed.gate_expired) {
            return;
        }
        result->device_seconds[result->device_count++] = fmax(timed.seconds, least);
    }
}

static void plan_rounds(running_row *rows, size_t count, sampling limits)
{
    int rounds = limits.rounds ? limits.rounds : affordable_rounds(rows, count, limits);
    rounds = limits.samples && limits.samples < rounds ? limits.samples : rounds;
    for (running_row *r = rows; r < rows + count; r++) {
        r->outcome->planned_rounds = r->outcome->rounds ? r->outcome->planned_rounds : rounds;
    }
}

void sampling_run_round(running_row *rows, size_t count, sampling limits)
{
    plan_rounds(rows, count, limits);
    for (bool more = true; more;) {
        more = false;
        for (running_row *r = rows; r < rows + count; r++) {
            if (is_sampling(r) && wants_sample(r, limits)) {
                take_sample(r, limits);
                more = true;
            }
        }
    }
    for (running_row *r = rows; r < rows + count; r++) {
        if (is_sampling(r) && r->planned->variant->memory == ASSAY_MEMORY_CUDA) {
            take_device_samples(r, limits);
        }
        r->outcome->rounds += is_sampling(r);
    }
}
