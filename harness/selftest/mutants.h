/* Wrong answers for any problem, made by spoiling a right one. They show what a check overlooks. */
#pragma once

#include "plan/plan.h"

typedef struct mutation mutation;

/* A variant that gives the right answer of the first of a case's rows that has one, but for a
 * mutation of one array. It declines if there is none, or if the mutation changes nothing. */
typedef struct {
    assay_variant variant;
    const planned_case *original;
    const mutation *change; /* NULL for the right answer itself */
    int array;
} mutant;

enum { MAX_MUTANTS = 1 + 8 * ASSAY_MAX_ARRAYS };

/* Fills in the mutants of a generated case, the unspoilt one first, and returns how many. */
size_t mutants_of(mutant *mutants, const planned_case *original);

/* Such as "y is all zeros", for the caller to free. */
char *mutant_describe(const mutant *which);
