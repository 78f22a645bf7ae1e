/* Which GPU the program uses, and why it may be unable to. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "support/failure.h"

#include <stddef.h>

/* Hides every GPU but the one with this number, before CUDA starts. It is then device 0 to every
 * thread and every copy of the runtime, of which each peer and plug-in has its own. */
bool gpu_choose(const char *number, failure *why);

typedef enum { GPU_OTHER_ERROR, GPU_ABSENT, GPU_OLD_FOR_RUNTIME, GPU_OLD_FOR_PTX } gpu_fault;

/* What CUDA said when it would not start. */
typedef struct {
    gpu_fault fault;
    const char *error;
    int capability;      /* 90 for Hopper; 0 if no GPU answered */
    int driver, runtime; /* 13000 for CUDA 13.0; the driver's is 0 if there is none */
} gpu_refusal;

void gpu_explain(char *text, size_t size, gpu_refusal refusal);

#ifdef __cplusplus
}
#endif
