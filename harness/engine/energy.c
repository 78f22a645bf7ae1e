/* The counter moves only every 20 to 100 ms. So a loop is measured from one of its steps to
 * another, and is read while a batch of calls keeps the GPU at work. */
#include "engine/energy.h"

#include "device/gpu.h"
#include "device/nvml.h"
#include "support/clock.h"
#include "support/statistics.h"

#include <math.h>
#include <stdio.h>

static const double BATCH_SECONDS = 0.02;
static const double SETTLING_SECONDS = 0.3; /* for the clocks and the power to level out */
static const double LOOP_SECONDS = 1;
static const double LONGEST_STEP_SECONDS = 2;

typedef struct {
    double seconds, joules, calls;
} reading;

typedef struct {
    running_row *row;
    bool restores, calls; /* in each turn of the loop */
    int batch;
    reading last;
} loop;

static bool overwrites_inputs(const running_row *row)
{
    bool overwrites = variant_is_in_place(row->planned->variant);
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        overwrites |= row->arrays[i].use == ASSAY_INPUT_OUTPUT;
    }
    return overwrites;
}

static void restore(running_row *row)
{
    fixture_restore(row->fixture, row->planned->variant, 0, true, row->arrays);
}

static void run_batch(loop *l)
{
    for (int i = 0; i < l->batch && row_is_pending(l->row); i++) {
        if (l->restores) {
            restore(l->row);
        }
        if (l->calls) {
            call_queue(l->row);
        }
    }
    const double joules = nvml_joules();
    call_await(l->row);
    l->last = (reading){clock_now(), joules, l->last.calls + l->batch};
}

/* Runs for at least this long, and on to the counter's next step. False if none comes. */
static bool run_to_step(loop *l, double seconds)
{
    const double end = clock_now() + seconds;
    while (row_is_pending(l->row) && clock_now() < end) {
        run_batch(l);
    }
    const double joules = l->last.joules;
    const double deadline = clock_now() + LONGEST_STEP_SECONDS;
    while (row_is_pending(l->row) && l->last.joules == joules && clock_now() < deadline) {
        run_batch(l);
    }
    return l->last.joules > joules;
}

/* For one turn of the loop; NaN if the counter stands still. */
static reading measure(loop l)
{
    const bool started = run_to_step(&l, SETTLING_SECONDS);
    const reading first = l.last;
    const double calls =
        started && run_to_step(&l, LOOP_SECONDS) ? l.last.calls - first.calls : NAN;
    return (reading){(l.last.seconds - first.seconds) / calls,
                     (l.last.joules - first.joules) / calls, 1};
}

static void note_no_energy(outcome *result, const char *reason)
{
    snprintf(result->no_energy, sizeof result->no_energy, "%s", reason);
}

/* Inputs that a call overwrites must be restored in the loop, so the cost of a loop that only
 * restores them is subtracted. */
void energy_measure(running_row *row)
{
    outcome *result = row->outcome;
    if (variant_device(row->planned->variant) != ASSAY_MEMORY_CUDA) {
        note_no_energy(result, "only a GPU's energy is measured");
        return;
    }
    if (isnan(nvml_joules())) {
        note_no_energy(result, "NVML has no energy counter for this GPU");
        return;
    }
    const double median = summarise(result->seconds, result->sample_count).median;
    loop l = {row, overwrites_inputs(row), .batch = (int)ceil(BATCH_SECONDS / fmax(median, 1e-6))};
    const reading restoring = l.restores ? measure(l) : (reading){0};
    l.calls = true;
    restore(row);
    const reading whole = measure(l);
    call_judge(row, 0);
    const double joules = whole.joules - restoring.joules;
    const double seconds = whole.seconds - restoring.seconds;
    if (joules > 0 && seconds > 0) {
        result->joules = joules;
        result->watts = joules / seconds;
    } else {
        note_no_energy(result, isnan(joules) ? "the GPU's energy counter stands still"
                                             : "the call is lost beside restoring its inputs");
    }
}
