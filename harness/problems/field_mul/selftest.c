/* Wrong products. */
#include "problems/builtin.h"
#include "problems/common/spoil.h"
#include "problems/field_mul/mul.h"

static assay_result last_bit(assay_call *call)
{
    return flip_after_solving(call, MUL_C, 0);
}

static assay_result padding_bit(assay_call *call)
{
    return flip_after_solving(call, MUL_C, 1);
}

/* clang-format off */
const selftest_case gf2_mul_selftest[] = {
    {"n=60", .kernels = {
        HONEST(NAMED("cpu"), "flint"),
        FAILS(KERNEL(last_bit), "gets the last bit wrong", "flint", "C[59][59]"),
        FAILS(KERNEL(padding_bit), "writes into a padding bit", "guard", "past the end of row 59 of C")}},
    {"n=4096", .kernels = {
        HONEST(NAMED("cpu"), "freivalds"),
        FAILS(KERNEL(last_bit), "gets the last bit wrong", "freivalds", "C[4095][4095]")}},
    {0},
};

const selftest_case gf256_mul_selftest[] = {
    {"n=20", .kernels = {
        HONEST(NAMED("cpu"), "flint"),
        FAILS(KERNEL(wrong_poly), "works modulo 0x11B, not 0x11D", "flint", "C[0][0]")}},
    {"n=600", .kernels = {
        HONEST(NAMED("cpu"), "freivalds"),
        FAILS(KERNEL(wrong_poly), "works modulo 0x11B, not 0x11D", "freivalds", "C[0][0]")}},
    {0},
};
/* clang-format on */
