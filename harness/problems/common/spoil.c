#include "problems/common/spoil.h"

#include "plan/catalog.h"
#include "plan/plugin_access.h"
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

assay_result flip_after_solving(assay_call *call, int array, int64_t offset)
{
    const assay_result result = solve_rightly(call);
    const assay_array *c = &call->arrays[array];
    const int64_t bit = c->cols - 1 + offset;
    if (c->rows > 0 && c->cols > 0) {
        ((uint8_t *)c->data)[(c->rows - 1) * c->stride + bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    return result;
}

assay_result wrong_poly(assay_call *call)
{
    return solve_with(call, "poly", 0x11B);
}

assay_result zeros(assay_call *call)
{
    for (const assay_array *array = call->arrays; array < call->arrays + ASSAY_MAX_ARRAYS;
         array++) {
        if (array->use == ASSAY_OUTPUT) {
            memset(array->data, 0, array_bytes(array));
        }
    }
    return ASSAY_DONE;
}
