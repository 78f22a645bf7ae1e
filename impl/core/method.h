/* Methods: the ways to solve a problem, each with what it needs of the machine. */
#pragma once

#include "core/context.h"

typedef enum { ISA_PORTABLE, ISA_AVX2, ISA_AVX512, ISA_GFNI } instruction_set;

typedef struct {
    place where;
    instruction_set instructions;          /* of the CPU */
    int least_capability, most_capability; /* of the GPU: 86 stands for 8.6, and 0 for no limit */
} requirement;

/* clang-format off */
#define NEEDS_NOTHING {ON_HOST, .instructions = ISA_PORTABLE}
#define NEEDS_AVX2    {ON_HOST, .instructions = ISA_AVX2}
#define NEEDS_AVX512  {ON_HOST, .instructions = ISA_AVX512}
#define NEEDS_GFNI    {ON_HOST, .instructions = ISA_GFNI}
#define NEEDS_AMPERE  {ON_DEVICE, .least_capability = 80}
#define NEEDS_HOPPER  {ON_DEVICE, .least_capability = 90, .most_capability = 90}
/* clang-format on */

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

/* The method that `name` stands for, if it can run here. Otherwise fails and returns NULL. */
const method *method_choose(assay_context *context, const char *problem, const char *name);
