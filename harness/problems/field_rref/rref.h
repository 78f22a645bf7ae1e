/* gf2-rref and gf256-rref. */
#pragma once

#include <assay/plugin.h>

/* The arrays of a case, of which each operation uses some. A batch's matrices lie one under
 * another, and the lists have a row for each. */
enum {
    RREF_A,
    RREF_B,        /* solve */
    RREF_RESULT,   /* all but rank; n × n for the null space */
    RREF_COUNTS,   /* int64_t: the rank, or the nullity; all but solve and inverse */
    RREF_STATUSES, /* assay_status; solve and inverse */
    RREF_PIVOTS,   /* int64_t; rref and rows */
    RREF_ROWS,     /* int64_t; rows */
    RREF_ARRAYS,
};

/* The values of the `op` axis. OP_ROWS is rref with a set of independent rows. */
typedef enum { OP_RREF, OP_RANK, OP_SOLVE, OP_INVERSE, OP_NULLSPACE, OP_ROWS } rref_op;

static inline rref_op rref_op_of(const assay_case *test_case)
{
    return (rref_op)assay_case_value(test_case, "op").integer;
}

/* FLINT's classical multiply-adds a second. */
#define FLINT_GF2_RREF_RATE 2e9
#define FLINT_GF256_RREF_RATE 1e7

extern const assay_family gf2_rref_families[], gf256_rref_families[];
extern const assay_files rref_files;
extern const assay_variant gf2_rref_variants[], gf256_rref_variants[];

/* Classical multiply-adds for the whole batch, at full rank. */
double rref_work(const assay_case *test_case);

const char *rref_generate(const assay_case *test_case, const assay_array *arrays, void **state);
void rref_check(const assay_case *test_case, const assay_array *before, const assay_array *after,
                void **state, assay_verdict *verdict);
void rref_release(void *state);
