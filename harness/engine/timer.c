/* Events time the GPU's work on the call's stream. Work put on any other stream would escape them,
 * so the whole device is then awaited, and the wall clock counts if it shows more. */
#include "engine/timer.h"

#include "device/gpu.h"
#include "device/gpu_gate.h"
#include "device/nvml.h"
#include "device/preemption.h"
#include "support/clock.h"
#include "support/statistics.h"

#include <math.h>

static assay_result do_nothing(assay_call *call)
{
    (void)call;
    return ASSAY_DONE;
}

static timed_call time_on_gpu(assay_result (*run)(assay_call *), assay_call *call,
                              double gate_seconds, double *wall)
{
    const bool gated = gate_seconds > 0;
    timed_call timed = {0};
    gpu_wait();
    if (gated) {
        gpu_gate_close(gate_seconds);
    }
    const double start = clock_now();
    gpu_mark_start();
    timed.result = run(call);
    gpu_mark_stop();
    timed.launch_seconds = clock_now() - start;
    if (gated) {
        gpu_gate_release();
    }
    timed.gpu_error = gpu_wait();
    *wall = clock_now() - start - (gated ? timed.launch_seconds : 0);
    timed.seconds = gpu_marked_seconds();
    timed.gate_expired = gated && !gpu_gate_held();
    return timed;
}

/* What an empty call takes by the wall clock. */
static double empty_call(double gate_seconds)
{
    enum { TRIES = 31 };
    static double known[2];
    double *seconds = &known[gate_seconds > 0];
    if (*seconds == 0) {
        double walls[TRIES];
        for (int i = 0; i < TRIES; i++) {
            time_on_gpu(do_nothing, NULL, gate_seconds, &walls[i]);
        }
        *seconds = summarise(walls, TRIES).median;
    }
    return *seconds;
}

static timed_call time_on_cpu(assay_call *call)
{
    const double start = clock_now();
    const assay_result result = call->variant->run(call);
    return (timed_call){.result = result, .seconds = clock_now() - start};
}

/* Another process keeps a core for a millisecond or so. A shorter loss is the system's own
 * housekeeping, which every machine has. */
static timed_call watch_on_cpu(assay_call *call)
{
    const double least_seconds = 2e-4;
    const double least_share = 0.03;
    const preemption_watch watch = preemption_begin(call->threads > 1);
    timed_call timed = time_on_cpu(call);
    timed.disturbed =
        preemption_end(watch, timed.seconds) > fmax(least_seconds, least_share * timed.seconds);
    return timed;
}

timed_call timer_run(assay_call *call, bool watched, double gate_seconds)
{
    if (call->variant->memory == ASSAY_MEMORY_HOST) {
        return watched ? watch_on_cpu(call) : time_on_cpu(call);
    }
    const double empty = empty_call(gate_seconds);
    double wall = 0;
    timed_call timed = time_on_gpu(call->variant->run, call, gate_seconds, &wall);
    /* A smaller excess is noise. */
    if (wall - timed.seconds > 2 * empty) {
        timed.seconds = wall - empty;
    }
    timed.throttled = nvml_is_throttled();
    return timed;
}
