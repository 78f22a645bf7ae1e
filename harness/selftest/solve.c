#include "selftest/solve.h"

#include "plan/catalog.h"
#include "problems/problems.h"

static const assay_variant *right_variant(const char *problem)
{
    FOR_EACH (assay_variant, variant, builtin_problem(problem)->variants) {
        if (strcmp(variant->name, "cpu") == 0) {
            return variant;
        }
    }
    return NULL;
}

assay_result solve_rightly(assay_call *call)
{
    assay_call inner = *call;
    inner.variant = right_variant(call->problem);
    assay_result result = inner.variant->open(&inner);
    if (result == ASSAY_DONE) {
        result = inner.variant->run(&inner);
        inner.variant->close(&inner);
    }
    memcpy(call->note, inner.note, sizeof call->note);
    return result;
}

assay_result solve_with(assay_call *call, const char *axis, int64_t value)
{
    const assay_case *asked = call->of;
    assay_value values[ASSAY_MAX_AXES];
    for (size_t i = 0; i < asked->value_count; i++) {
        values[i] = asked->values[i];
        if (strcmp(values[i].axis, axis) == 0) {
            values[i].integer = value;
        }
    }
    assay_case other = *asked;
    other.values = values;
    call->of = &other;
    const assay_result result = solve_rightly(call);
    call->of = asked;
    return result;
}
