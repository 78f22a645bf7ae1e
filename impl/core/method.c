#include "core/method.h"

#include "core/device.h"
#include "det/methods.h"
#include "field/methods.h"
#include "lyra2/methods.h"
#include "tridiag/methods.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    const method *methods;
} problems[] = {
    {"gf2-mul", gf2_mul_methods},     {"gf2-rref", gf2_rref_methods},
    {"gf256-mul", gf256_mul_methods}, {"gf256-rref", gf256_rref_methods},
    {"tridiag-eig", tridiag_methods}, {"det", det_methods},
    {"lyra2", lyra2_methods},
};
enum { PROBLEM_COUNT = sizeof problems / sizeof *problems };

static const char *const fastest_on[PLACES] = {[ON_HOST] = "cpu", [ON_DEVICE] = "cuda"};

static const method *methods_of(const char *problem)
{
    for (size_t i = 0; problem && i < PROBLEM_COUNT; i++) {
        if (strcmp(problems[i].name, problem) == 0) {
            return problems[i].methods;
        }
    }
    return NULL;
}

place method_place(const method *chosen)
{
    return chosen->needs == NEEDS_AMPERE || chosen->needs == NEEDS_HOPPER ? ON_DEVICE : ON_HOST;
}

#ifdef __x86_64__
#define CPU_HAS(feature) __builtin_cpu_supports(feature)
#else
#define CPU_HAS(feature) false
#endif

/* Why the method cannot run here, or NULL. The device must be open if it needs one. */
static const char *obstacle(const assay_context *context, const method *candidate)
{
    switch (candidate->needs) {
    case NEEDS_AVX2:
        return CPU_HAS("avx2") && CPU_HAS("fma") ? NULL : "needs a CPU with AVX2 and FMA";
    case NEEDS_AVX512:
        return CPU_HAS("avx512dq") ? NULL : "needs a CPU with AVX-512";
    case NEEDS_GFNI:
        return CPU_HAS("gfni") && CPU_HAS("avx512vbmi") ? NULL
                                                        : "needs a CPU with GFNI and AVX-512";
    case NEEDS_AMPERE:
        return context->gpu.capability >= 80 ? NULL
                                             : "needs a GPU of compute capability 8.0 or more";
    case NEEDS_HOPPER:
        return context->gpu.capability == 90 ? NULL : "needs a GPU of compute capability 9.0";
    default:
        return NULL;
    }
}

static void refuse_name(assay_context *context, const char *problem, const char *name)
{
    char valid[sizeof context->message] = "";
    for (size_t i = 0; assay_method_name(problem, i); i++) {
        const size_t used = strlen(valid);
        snprintf(valid + used, sizeof valid - used, " %s", assay_method_name(problem, i));
    }
    context_fail(context, ASSAY_BAD_ARGUMENT, "%s has no method '%s'; its methods are%s", problem,
                 name, valid);
}

const method *method_choose(assay_context *context, const char *problem, const char *name)
{
    const char *reason = NULL;
    for (const method *candidate = methods_of(problem); candidate->name; candidate++) {
        const place where = method_place(candidate);
        if (strcmp(name, candidate->name) != 0 && strcmp(name, fastest_on[where]) != 0) {
            continue;
        }
        if (where == ON_DEVICE && !device_open(context)) {
            return NULL;
        }
        reason = obstacle(context, candidate);
        if (!reason) {
            return candidate;
        }
    }
    if (reason) {
        context_fail(context, ASSAY_UNAVAILABLE, "%s %s", name, reason);
    } else {
        refuse_name(context, problem, name);
    }
    return NULL;
}

const char *assay_method_name(const char *problem, size_t index)
{
    const method *entry = methods_of(problem);
    if (!entry) {
        return NULL;
    }
    if (index < PLACES) {
        return fastest_on[index];
    }
    for (size_t i = PLACES; i < index && entry->name; i++) {
        entry++;
    }
    return entry->name;
}

assay_status assay_method_check(assay_context *context, const char *problem, const char *name)
{
    context_begin(context);
    if (!methods_of(problem)) {
        context_fail(context, ASSAY_BAD_ARGUMENT, "there is no problem '%s'",
                     problem ? problem : "");
    } else {
        method_choose(context, problem, name ? name : fastest_on[ON_HOST]);
    }
    return context->status;
}

/* The library's own copy of a method's name, which outlives the caller's; NULL if it is unknown. */
static const char *known_name(const char *name)
{
    for (size_t p = 0; p < PROBLEM_COUNT; p++) {
        const char *known = NULL;
        for (size_t i = 0; (known = assay_method_name(problems[p].name, i)); i++) {
            if (strcmp(known, name) == 0) {
                return known;
            }
        }
    }
    return NULL;
}

assay_status assay_context_set_method(assay_context *context, const char *name)
{
    context_begin(context);
    const char *known = name ? known_name(name) : NULL;
    if (name && !known) {
        context_fail(context, ASSAY_BAD_ARGUMENT,
                     "there is no method '%s'; assay_method_name lists them", name);
    } else {
        context->method = known;
    }
    return context->status;
}
