#include "problems/problems.h"

#define ADDRESS_OF(name) &name##_problem,
const assay_problem *const builtin_problems[] = {BUILTIN_PROBLEMS(ADDRESS_OF) NULL};

const assay_problem *builtin_problem(const char *name)
{
    const assay_problem *const *known = builtin_problems;
    while (*known && strcmp((*known)->name, name) != 0) {
        known++;
    }
    return *known;
}
