/* Wrong kernels over GF(2) and GF(256). */
#include "problems/field_mul/mul.h"
#include "problems/field_rref/answer.h"
#include "selftest/kernels.h"
#include "selftest/solve.h"

_Static_assert((int)MUL_C == RREF_RESULT, "a product and an elimination are spoilt alike");

/* Flips a bit of the last row, counting from its last entry. */
static assay_result flip_after_solving(assay_call *call, int64_t offset)
{
    const assay_result result = solve_rightly(call);
    const assay_array *c = &call->arrays[MUL_C];
    const int64_t bit = c->cols - 1 + offset;
    if (c->rows > 0 && c->cols > 0) {
        ((uint8_t *)c->data)[(c->rows - 1) * c->stride + bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    return result;
}

static assay_result last_bit(assay_call *call)
{
    return flip_after_solving(call, 0);
}

static assay_result padding_bit(assay_call *call)
{
    return flip_after_solving(call, 1);
}

static assay_result wrong_poly(assay_call *call)
{
    return solve_with(call, "poly", 0x11B);
}

static assay_result low_rank(assay_call *call)
{
    return solve_with(call, "m", axis_integer(call->of, "m") - 1);
}

/* An echelon form with the right rank, pivots and row space. */
static assay_result unreduced(assay_call *call)
{
    const assay_result result = solve_rightly(call);
    const ref_matrix r = field_matrix(call->of, &call->arrays[RREF_RESULT]);
    if (r.rows > 1) {
        ref_add(ref_rows(r, 0, 1), ref_rows(r, 1, 1));
    }
    return result;
}

static assay_result dependent_rows(assay_call *call)
{
    const assay_result result = solve_rightly(call);
    const assay_array *list = &call->arrays[RREF_ROWS];
    int64_t *rows = list->data;
    for (int64_t i = 0; list->rows > 0 && i < list->cols && rows[i] >= 0; i++) {
        rows[i] = i;
    }
    return result;
}

static const assay_variant variants[] = {
    KERNEL(last_bit, "gf2-mul"),          KERNEL(padding_bit, "gf2-mul"),
    KERNEL(wrong_poly, "gf256-mul"),      KERNEL(low_rank, "gf2-rref"),
    KERNEL(unreduced, "gf2-rref"),        KERNEL(last_bit, "gf2-rref"),
    KERNEL(wrong_poly, "gf256-rref"),     KERNEL(low_rank, "gf256-rref"),
    KERNEL(dependent_rows, "gf256-rref"), {0},
};

const assay_module wrong_field = KERNEL_MODULE("wrong-field", .variants = variants);
