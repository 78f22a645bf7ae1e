/* Timing one call of a variant. */
#pragma once

#include <assay/plugin.h>

typedef struct {
    assay_result result;
    double seconds;
    bool throttled;
    const char *gpu_error; /* if not NULL, this process has lost the GPU */
} timed_call;

timed_call timer_run(assay_call *call);
