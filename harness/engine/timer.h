/* Timing one call of a variant. */
#pragma once

#include <assay/plugin.h>

typedef struct {
    assay_result result;
    double seconds;
    bool throttled;
    bool disturbed;        /* on the CPU: it had to wait for a core */
    const char *gpu_error; /* if not NULL, this process has lost the GPU */
} timed_call;

/* Only with `watched` is a disturbance noticed. */
timed_call timer_run(assay_call *call, bool watched);
