/* Events time the GPU's work on the call's stream. Work put on any other stream would escape them,
 * so the whole device is then awaited, and the wall clock has the last word. */
#include "engine/stopwatch.h"

#include "engine/gpu.h"
#include "engine/statistics.h"
#include "machine/nvml.h"
#include "support/clock.h"

#include <math.h>

static assay_result do_nothing(assay_call *call)
{
    (void)call;
    return ASSAY_DONE;
}

static timed_call time_on_gpu(assay_result (*run)(assay_call *), assay_call *call, double *wall)
{
    timed_call timed = {0};
    gpu_wait();
    const double start = clock_now();
    gpu_mark_start();
    timed.result = run(call);
    gpu_mark_stop();
    timed.gpu_error = gpu_wait();
    *wall = clock_now() - start;
    timed.seconds = gpu_marked_seconds();
    return timed;
}

/* By how much the wall clock may exceed the events with no work hidden: twice what an empty call
 * takes by it. */
static double allowance(void)
{
    enum { TRIES = 31 };
    static double seconds;
    if (seconds == 0) {
        double walls[TRIES];
        for (int i = 0; i < TRIES; i++) {
            time_on_gpu(do_nothing, NULL, &walls[i]);
        }
        seconds = 2 * summarise(walls, TRIES).median;
    }
    return seconds;
}

timed_call stopwatch_run(assay_call *call)
{
    if (call->variant->memory == ASSAY_MEMORY_HOST) {
        const double start = clock_now();
        const assay_result result = call->variant->run(call);
        return (timed_call){.result = result, .seconds = clock_now() - start};
    }
    const double allowed = allowance();
    double wall = 0;
    timed_call timed = time_on_gpu(call->variant->run, call, &wall);
    timed.seconds = fmax(timed.seconds, wall - allowed);
    timed.throttled = nvml_is_throttled();
    return timed;
}
