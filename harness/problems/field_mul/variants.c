#include "problems/common/field.h"
#include "problems/common/library.h"
#include "problems/field_mul/mul.h"

static unsigned options_of(const assay_call *call)
{
    static const unsigned options[] = {
        [OP_ADDMUL] = ASSAY_MUL_ADD, [OP_MUL_BT] = ASSAY_MUL_TRANSPOSE_B};
    return options[mul_op_of(call->of)];
}

static assay_result run_gf2(assay_call *call)
{
    const assay_array *x = call->arrays;
    return library_result(call,
                          assay_gf2_mul(call->state, gf2_view(&x[MUL_C], x[MUL_C].rows),
                                        gf2_view(&x[MUL_A], x[MUL_A].rows),
                                        gf2_view(&x[MUL_B], x[MUL_B].rows), options_of(call)));
}

static assay_result run_gf256(assay_call *call)
{
    const assay_array *x = call->arrays;
    return library_result(call,
                          assay_gf256_mul(call->state, gf256_view(&x[MUL_C], x[MUL_C].rows),
                                          gf256_view(&x[MUL_A], x[MUL_A].rows),
                                          gf256_view(&x[MUL_B], x[MUL_B].rows), options_of(call)));
}

static assay_result run_reference(assay_call *call, ref_multiplier *multiply)
{
    const mul_op op = mul_op_of(call->of);
    const ref_matrix given_b = field_matrix(call->of, &call->arrays[MUL_B]);
    const ref_matrix b = op == OP_MUL_BT ? ref_transposed(given_b) : ref_clone(given_b);
    const ref_matrix c = field_matrix(call->of, &call->arrays[MUL_C]);
    const ref_matrix old_c = ref_clone(c);
    multiply(c, field_matrix(call->of, &call->arrays[MUL_A]), b);
    if (op == OP_ADDMUL) {
        ref_add(c, old_c);
    }
    ref_free(old_c);
    ref_free(b);
    return ASSAY_DONE;
}

static assay_result run_flint(assay_call *call)
{
    return run_reference(call, ref_flint_multiply);
}

static assay_result run_expansion(assay_call *call)
{
    return run_reference(call, ref_expansion_multiply);
}

const assay_variant gf2_mul_variants[] = {
    LIBRARY_VARIANT("cuda", TUNED, CUDA, 6e15, run_gf2),
    LIBRARY_VARIANT("cuda-wgmma", TUNED, CUDA, 6e15, run_gf2),
    LIBRARY_VARIANT("cuda-mma", TUNED, CUDA, 3e15, run_gf2),
    LIBRARY_VARIANT("cuda-baseline", BASELINE, CUDA, 4e14, run_gf2),
    LIBRARY_VARIANT("cpu", TUNED, HOST, 8e12, run_gf2),
    LIBRARY_VARIANT("cpu-gfni", TUNED, HOST, 8e12, run_gf2),
    LIBRARY_VARIANT("cpu-avx2", TUNED, HOST, 3e12, run_gf2),
    LIBRARY_VARIANT("cpu-portable", TUNED, HOST, 2e12, run_gf2),
    REFERENCE_VARIANT("flint", FLINT_GF2_MUL_RATE, run_flint),
    {0},
};

const assay_variant gf256_mul_variants[] = {
    LIBRARY_VARIANT("cuda", TUNED, CUDA, 2e14, run_gf256),
    LIBRARY_VARIANT("cuda-wgmma", TUNED, CUDA, 2e14, run_gf256),
    LIBRARY_VARIANT("cuda-mma", TUNED, CUDA, 1e14, run_gf256),
    LIBRARY_VARIANT("cpu", TUNED, HOST, 1.3e11, run_gf256),
    LIBRARY_VARIANT("cpu-gfni", TUNED, HOST, 1.3e11, run_gf256),
    LIBRARY_VARIANT("cpu-avx2", TUNED, HOST, 5e10, run_gf256),
    LIBRARY_VARIANT("cpu-portable", TUNED, HOST, 3e10, run_gf256),
    REFERENCE_VARIANT("flint", FLINT_GF256_MUL_RATE, run_flint),
    REFERENCE_VARIANT("flint-binary", FLINT_GF2_MUL_RATE / 64, run_expansion),
    {0},
};
