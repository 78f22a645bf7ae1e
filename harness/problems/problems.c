#include "problems/problems.h"

const assay_problem *const builtin_problems[] = {
    &gf2_mul_problem,     &gf256_mul_problem, &gf2_rref_problem, &gf256_rref_problem,
    &tridiag_eig_problem, &det_problem,       &lyra2_problem,    NULL,
};

const assay_problem *builtin_problem(const char *name)
{
    const assay_problem *const *known = builtin_problems;
    while (*known && strcmp((*known)->name, name) != 0) {
        known++;
    }
    return *known;
}
