/* Wrong eliminations. */
#include "problems/builtin.h"
#include "problems/common/field.h"
#include "problems/common/spoil.h"
#include "problems/field_rref/rref.h"

static assay_result last_bit(assay_call *call)
{
    return flip_after_solving(call, RREF_RESULT, 0);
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

/* clang-format off */
const selftest_case gf2_rref_selftest[] = {
    {"n=64 op=rank family=full-rank", .kernels = {
        HONEST(NAMED("cpu"), "flint"),
        FAILS(KERNEL(low_rank), "overlooks the last row", "flint", "rank[0][0]: expected 64, found 63")}},
    {"n=2048 op=rank family=full-rank", .kernels = {
        HONEST(NAMED("cpu"), "planted"),
        FAILS(KERNEL(low_rank), "overlooks the last row", "planted", "rank[0][0]: expected 2048, found 2047")}},
    {"n=2048", .kernels = {
        HONEST(NAMED("cpu"), "planted"),
        FAILS(KERNEL(unreduced), "leaves an entry above a pivot", "planted", "R[0][1]: expected 0, found 1")}},
    {"n=2048 op=inverse", .kernels = {
        HONEST(NAMED("cpu"), "freivalds"),
        FAILS(KERNEL(last_bit), "gets the last bit wrong", "freivalds", "][2047]: expected")}},
    {"n=1521 family=lights-out", .kernels = {
        HONEST(NAMED("cpu"), "elimination"),
        FAILS(KERNEL(last_bit), "gets the last bit wrong", "elimination", "R[1520][1520]: expected 0, found 1")}},
    {0},
};

const selftest_case gf256_rref_selftest[] = {
    {"n=20 op=rows family=repeated-rows", .kernels = {
        HONEST(NAMED("cpu"), "flint"),
        FAILS(KERNEL(dependent_rows), "calls the first rows independent", "flint", "expected independent rows")}},
    {"n=400 op=solve family=full-rank", .kernels = {
        HONEST(NAMED("cpu"), "planted"),
        FAILS(KERNEL(wrong_poly), "works modulo 0x11B, not 0x11D", "planted", "X[0][0]")}},
    {"n=400 op=solve family=no-solution", .kernels = {
        HONEST(NAMED("cpu"), "elimination"),
        FAILS(KERNEL(zeros), "solves what has no solution", "elimination", "status[0][0]: expected 5, found 0")}},
    {"op=rref", {
        HONEST(NAMED("cpu"), "certificate"),
        FAILS(KERNEL(wrong_poly), "works modulo 0x11B, not 0x11D", "certificate", "R[0][1199]")},
     .input = "large.mtx"},
    {"op=rank", {
        HONEST(NAMED("cpu"), "certificate"),
        FAILS(KERNEL(low_rank), "overlooks the last row", "certificate", "rank[0][0]: expected 3, found 2")},
     .input = "large.mtx"},
    {0},
};
/* clang-format on */
