/* The built-in problems. */
#pragma once

#include <assay/plugin.h>

extern const assay_problem gf2_mul_problem, gf256_mul_problem;
extern const assay_problem gf2_rref_problem, gf256_rref_problem;
extern const assay_problem tridiag_eig_problem;
extern const assay_problem det_problem;
extern const assay_problem lyra2_problem;

/* Ends with NULL. */
extern const assay_problem *const builtin_problems[];

/* NULL if there is none of this name. */
const assay_problem *builtin_problem(const char *name);
