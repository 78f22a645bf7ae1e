#include "problems/common/field.h"
#include "problems/common/library.h"
#include "problems/field_mul/mul.h"

/* Multiply-adds a second on large squares. */
#define CUDA_GF2_RATE 6e15
#define CUDA_GF256_RATE 2e14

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
    AUTO_MATRIX const ref_matrix b = op == OP_MUL_BT ? ref_transposed(given_b) : ref_clone(given_b);
    const ref_matrix c = field_matrix(call->of, &call->arrays[MUL_C]);
    AUTO_MATRIX const ref_matrix old_c = ref_clone(c);
    multiply(c, field_matrix(call->of, &call->arrays[MUL_A]), b);
    if (op == OP_ADDMUL) {
        ref_add(c, old_c);
    }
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

static assay_result open_cuda(assay_call *call)
{
    return library_open_method(call, "cuda");
}

/* The product at the GPU's usual rate, and the transfers at that of one thread's copies. */
static double estimate_from_host(const assay_case *test_case)
{
    const double bytes_a_second = 8e9;
    const double m = assay_case_value(test_case, "m").real;
    const double k = assay_case_value(test_case, "k").real;
    const double n = assay_case_value(test_case, "n").real;
    const int bits = field_of(test_case).bits;
    return m * k * n / (bits == 1 ? CUDA_GF2_RATE : CUDA_GF256_RATE) +
           (m * k + k * n + m * n) * bits / 8 / bytes_a_second;
}

/* The method "cuda", given operands in ordinary host memory. */
#define FROM_HOST_VARIANT(function)                                                                \
    {                                                                                              \
        sizeof(assay_variant), "cuda-host",                                                        \
            .role = ASSAY_ROLE_TUNED, .memory = ASSAY_MEMORY_PAGEABLE, .open = open_cuda,          \
            .run = (function), .close = library_close, .estimate = estimate_from_host              \
    }

const assay_variant gf2_mul_variants[] = {
    LIBRARY_VARIANT("cuda", TUNED, CUDA, CUDA_GF2_RATE, run_gf2),
    LIBRARY_VARIANT("cuda-baseline", BASELINE, CUDA, 4e14, run_gf2),
    FROM_HOST_VARIANT(run_gf2),
    LIBRARY_VARIANT("cpu", TUNED, HOST, 8e12, run_gf2),
    REFERENCE_VARIANT("flint", FLINT_GF2_MUL_RATE, run_flint),
    {0},
};

const assay_variant gf256_mul_variants[] = {
    LIBRARY_VARIANT("cuda", TUNED, CUDA, CUDA_GF256_RATE, run_gf256),
    FROM_HOST_VARIANT(run_gf256),
    LIBRARY_VARIANT("cpu", TUNED, HOST, 1.3e11, run_gf256),
    REFERENCE_VARIANT("flint", FLINT_GF256_MUL_RATE, run_flint),
    REFERENCE_VARIANT("flint-binary", FLINT_GF2_MUL_RATE / 64, run_expansion),
    {0},
};
