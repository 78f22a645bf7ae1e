/* gf2-mul and gf256-mul. */
#pragma once

#include <assay/plugin.h>

/* The arrays of a case, and the values of its `op` axis. */
enum { MUL_A, MUL_B, MUL_C };
typedef enum { OP_MUL, OP_ADDMUL, OP_MUL_BT } mul_op;

static inline mul_op mul_op_of(const assay_case *test_case)
{
    return (mul_op)assay_case_value(test_case, "op").integer;
}

/* FLINT's multiply-adds a second. */
#define FLINT_GF2_MUL_RATE 6e9
#define FLINT_GF256_MUL_RATE 3e7

extern const assay_family mul_families[];
extern const assay_files mul_files;
extern const assay_variant gf2_mul_variants[], gf256_mul_variants[];

const char *mul_generate(const assay_case *test_case, const assay_array *arrays, void **state);
void mul_check(const assay_case *test_case, const assay_array *before, const assay_array *after,
               void **state, assay_verdict *verdict);
void mul_release(void *state);
