/* Timing one call of a variant. */
#pragma once

#include <assay/plugin.h>

typedef struct {
    assay_result result;
    double seconds;
    double launch_seconds; /* on the GPU: how long the host took to queue the work */
    bool throttled;
    bool gate_expired;     /* the variant waited for the GPU, so the time is not the GPU's alone */
    bool disturbed;        /* on the CPU: it had to wait for a core */
    const char *gpu_error; /* if not NULL, this process has lost the GPU */
} timed_call;

/* Only with `watched` is a disturbance noticed. With `gate_seconds` above 0, the GPU starts only
 * when the variant has returned, or after that long. */
timed_call timer_run(assay_call *call, bool watched, double gate_seconds);
