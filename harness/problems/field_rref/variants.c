#include "problems/common/library.h"
#include "problems/field_rref/answer.h"

/* The two fields' calls differ only in their names. */
#define RUN_LIBRARY(F, call)                                                                       \
    const assay_array *x = (call)->arrays;                                                         \
    assay_context *context = (call)->state;                                                        \
    const int64_t count = axis_integer((call)->of, "batch");                                       \
    const int64_t m = axis_integer((call)->of, "m");                                               \
    const assay_##F##_matrix a = F##_view(&x[RREF_A], m);                                          \
    const assay_##F##_matrix b = F##_view(&x[RREF_B], m);                                          \
    const assay_##F##_matrix result = F##_view(&x[RREF_RESULT], x[RREF_PIVOTS].use ? m : a.cols);  \
    int64_t *counts = x[RREF_COUNTS].data;                                                         \
    assay_status *statuses = x[RREF_STATUSES].data;                                                \
    switch (rref_op_of((call)->of)) {                                                              \
    case OP_RANK:                                                                                  \
        return library_result(call, assay_##F##_rank(context, counts, a, count));                  \
    case OP_SOLVE:                                                                                 \
        return library_result(call, assay_##F##_solve(context, result, statuses, a, b, count));    \
    case OP_INVERSE:                                                                               \
        return library_result(call, assay_##F##_inverse(context, result, statuses, a, count));     \
    case OP_NULLSPACE:                                                                             \
        return library_result(call, assay_##F##_nullspace(context, result, counts, a, count));     \
    default:                                                                                       \
        return library_result(call, assay_##F##_rref(context, result, counts, x[RREF_PIVOTS].data, \
                                                     x[RREF_ROWS].data, a, count));                \
    }

static assay_result run_gf2(assay_call *call)
{
    RUN_LIBRARY(gf2, call)
}

static assay_result run_gf256(assay_call *call)
{
    RUN_LIBRARY(gf256, call)
}

/* The pivot columns of the transpose are independent rows. */
static void find_rows(ref_reducer *reduce, member to)
{
    AUTO_MATRIX const ref_matrix t = ref_transposed(to.a);
    const int64_t rank = reduce(t);
    for (int64_t i = 0; i < t.rows && i < t.cols; i++) {
        to.rows[i] = i < rank ? ref_leading_column(t, i, i) : -1;
    }
}

static assay_result run_reference(assay_call *call, ref_reducer *reduce)
{
    for (int64_t i = 0; i < axis_integer(call->of, "batch"); i++) {
        const member to = member_of(call->of, call->arrays, i);
        answer_by(reduce, to);
        if (to.rows) {
            find_rows(reduce, to);
        }
    }
    return ASSAY_DONE;
}

static assay_result run_flint(assay_call *call)
{
    return run_reference(call, ref_flint_reduce);
}

static assay_result run_expansion(assay_call *call)
{
    return run_reference(call, ref_expansion_reduce);
}

/* In a batch, its trips to the host are nearly all of its time. */
static double estimate_baseline(const assay_case *test_case)
{
    const double rate = 2.3e12;
    const double seconds_a_column = 7e-6;
    return rref_work(test_case) / rate + seconds_a_column * assay_case_value(test_case, "n").real *
                                             assay_case_value(test_case, "batch").real;
}

const assay_variant gf2_rref_variants[] = {
    LIBRARY_VARIANT("cuda", TUNED, CUDA, 2e15, run_gf2),
    LIBRARY_VARIANT("cpu", TUNED, HOST, 4e12, run_gf2),
    REFERENCE_VARIANT("flint", FLINT_GF2_RREF_RATE, run_flint),
    {0},
};

const assay_variant gf256_rref_variants[] = {
    LIBRARY_VARIANT("cuda", TUNED, CUDA, 1e14, run_gf256),
    {sizeof(assay_variant), "cuda-baseline", .role = ASSAY_ROLE_BASELINE,
     .memory = ASSAY_MEMORY_CUDA, .open = library_open, .run = run_gf256, .close = library_close,
     .estimate = estimate_baseline},
    LIBRARY_VARIANT("cpu", TUNED, HOST, 7e10, run_gf256),
    REFERENCE_VARIANT("flint", FLINT_GF256_RREF_RATE, run_flint),
    REFERENCE_VARIANT("flint-binary", FLINT_GF2_RREF_RATE / 512, run_expansion),
    {0},
};
