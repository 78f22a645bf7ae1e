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

#ifdef __x86_64__
#define CPU_HAS(feature) __builtin_cpu_supports(feature)
#else
#define CPU_HAS(feature) false
#endif

/* The instructions that this CPU lacks, or NULL. */
static const char *missing_instructions(instruction_set instructions)
{
    switch (instructions) {
    case ISA_AVX2:
        return CPU_HAS("avx2") && CPU_HAS("fma") ? NULL : "AVX2 and FMA";
    case ISA_AVX512:
        return CPU_HAS("avx512dq") ? NULL : "AVX-512";
    case ISA_GFNI:
        return CPU_HAS("gfni") && CPU_HAS("avx512vbmi") ? NULL : "GFNI and AVX-512";
    default:
        return NULL;
    }
}

/* The device must be open if it is needed. */
static bool is_met(const assay_context *context, requirement needs)
{
    const int capability = context->gpu.capability;
    return !missing_instructions(needs.instructions) && capability >= needs.least_capability &&
           (!needs.most_capability || capability <= needs.most_capability);
}

static void refuse_machine(assay_context *context, const char *name, requirement needs)
{
    const int least = needs.least_capability;
    const int found = context->gpu.capability;
    if (needs.where == ON_HOST) {
        context_fail(context, ASSAY_UNAVAILABLE, "%s needs a CPU with %s", name,
                     missing_instructions(needs.instructions));
    } else {
        context_fail(context, ASSAY_UNAVAILABLE,
                     "%s needs a GPU of compute capability %d.%d%s, but this one has %d.%d", name,
                     least / 10, least % 10, needs.most_capability ? "" : " or more", found / 10,
                     found % 10);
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
    const method *unmet = NULL;
    for (const method *candidate = methods_of(problem); candidate->name; candidate++) {
        const place where = candidate->needs.where;
        if (strcmp(name, candidate->name) != 0 && strcmp(name, fastest_on[where]) != 0) {
            continue;
        }
        if (where == ON_DEVICE && !device_open(context)) {
            return NULL;
        }
        if (is_met(context, candidate->needs)) {
            return candidate;
        }
        unmet = candidate;
    }
    if (unmet) {
        refuse_machine(context, name, unmet->needs);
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
