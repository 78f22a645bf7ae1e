/* One case of a problem, with every axis settled. */
#pragma once

#include "engine/catalog.h"
#include "engine/words.h"

typedef struct {
    const assay_problem *problem;
    const assay_family *family; /* NULL for a user's own input */
    uint64_t seed;
    assay_value values[ASSAY_MAX_AXES];
    size_t value_count;
    assay_layout layout;
    bool undefined; /* after a failure: each value is fine, but the problem has no such case */
} problem_case;

/* `given` has a value for each axis in order, or NULL where the default is wanted. */
bool case_settle(problem_case *out, const assay_problem *problem, const assay_family *family,
                 uint64_t seed, const char *const *given, failure *why);

/* The same from KEY=VALUE words for axes, `family` and `seed`, as a program would write them. */
bool case_parse(problem_case *out, const assay_problem *problem, const char *words, failure *why);

/* What a problem or a variant is shown. It points into the case. */
assay_case case_view(const problem_case *of);

/* "PROBLEM AXIS=VALUE... family=F seed=S", for the caller to free. */
char *case_words(const problem_case *of);

/* The bytes in one copy of its arrays. */
double case_bytes(const problem_case *of);

/* 0 if the variant gives no rate. */
double case_estimate(const problem_case *of, const assay_variant *variant, int threads);
