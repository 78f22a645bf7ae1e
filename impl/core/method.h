/* Methods: the ways to solve a problem, each with what it needs of the machine. */
#pragma once

#include "core/context.h"

typedef enum {
    NEEDS_NOTHING,
    NEEDS_AVX2,
    NEEDS_AVX512,
    NEEDS_GFNI,
    NEEDS_AMPERE,
    NEEDS_HOPPER
} requirement;

/* A problem's table lists each device's methods fastest first, and ends with a NULL name. */
typedef struct method {
    const char *name;
    requirement needs;
    const void *kernels; /* of a type that the problem knows */
} method;

/* Every build lists every method. Those that it cannot compile have no kernels, and never run. */
#ifdef ASSAY_CUDA
#define IF_CUDA(kernels) (kernels)
#else
#define IF_CUDA(kernels) NULL
#endif
#ifdef __x86_64__
#define IF_X86(kernels) (kernels)
#else
#define IF_X86(kernels) NULL
#endif

place method_place(const method *chosen);

/* The method that `name` stands for, if it can run here. Otherwise fails and returns NULL. */
const method *method_choose(assay_context *context, const char *problem, const char *name);
