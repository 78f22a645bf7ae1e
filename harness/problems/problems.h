/* The built-in problems. */
#pragma once

#include <assay/plugin.h>

/* A line for each. Its folder defines NAME_problem, and the two tables that builtin.h declares. */
#define BUILTIN_PROBLEMS(X)                                                                        \
    X(gf2_mul)                                                                                     \
    X(gf256_mul)                                                                                   \
    X(gf2_rref)                                                                                    \
    X(gf256_rref)                                                                                  \
    X(tridiag_eig)                                                                                 \
    X(det)                                                                                         \
    X(lyra2)

#define DECLARE_PROBLEM(name) extern const assay_problem name##_problem;
BUILTIN_PROBLEMS(DECLARE_PROBLEM)

/* Ends with NULL. */
extern const assay_problem *const builtin_problems[];

/* NULL if there is none of this name. */
const assay_problem *builtin_problem(const char *name);
