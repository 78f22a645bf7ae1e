/* One case of a problem, with every axis settled. */
#pragma once

#include "formats/array_file.h"
#include "plan/plugin_access.h"
#include "plan/settings.h"

typedef struct {
    const char *path; /* NULL if there is none */
    unsigned long checksum;
} input_file;

/* A user's own data. Each list has an entry in each array's place. */
typedef struct {
    input_file files[ASSAY_MAX_ARRAYS];
    assay_shape shapes[ASSAY_MAX_ARRAYS];
    const dense_matrix *held; /* the contents, if they are in memory already */
} case_input;

typedef struct {
    const assay_problem *problem;
    const assay_family *family; /* NULL for a user's own input */
    uint64_t seed;
    assay_value values[ASSAY_MAX_AXES];
    size_t value_count;
    assay_layout layout;
    bool undefined;    /* after a failure: each value is fine, but the problem has no such case */
    bool contradicted; /* after a failure: an axis was given another value than the data has */
    case_input input;
} problem_case;

/* The first value that the settings have for each axis, in the form of `given` below. */
void case_given(const char **given, const assay_problem *problem, const settings *list);

/* `given` has a value for each axis in order, or NULL where the default is wanted. */
bool case_resolve(problem_case *out, const assay_problem *problem, const assay_family *family,
                  uint64_t seed, const char *const *given, failure *why);

/* Ignores case. It returns NULL for an unknown name, and fails with the valid ones. */
const assay_family *problem_family(const assay_problem *problem, const char *name, failure *why);

/* The family's case with every axis at its default. */
bool case_default(problem_case *out, const assay_problem *problem, const assay_family *family,
                  failure *why);

/* The case with only the choices that were given, which shows what arrays there are to fill. */
bool case_from_choices(problem_case *out, const assay_problem *problem, const char *const *given,
                       failure *why);

/* As case_resolve, for a user's data, which sets the sizes. */
bool case_fit(problem_case *out, const assay_problem *problem, const case_input *input,
              uint64_t seed, const char *const *given, failure *why);

/* A case like `test_case` but for its data, and the axes that the data settles. */
bool case_refit(problem_case *out, const problem_case *test_case, const case_input *input,
                failure *why);

/* Takes KEY=VALUE settings for axes, `family` and `seed`, as a program would write them. `input` is
 * NULL unless the data is a user's. */
bool case_parse(problem_case *out, const assay_problem *problem, const case_input *input,
                const char *args, failure *why);

/* Steps from -1 through the arrays that may have a file. */
bool case_next_file(const problem_case *test_case, int *array);

array_file case_file(const problem_case *test_case, int array, const char *path);

/* "input" for the first, and otherwise "input.NAME", for the caller to free. */
char *case_file_key(const problem_case *test_case, int array);

/* " input=FILE input.B=FILE" and so on, or "", for the caller to free. */
char *case_file_args(const problem_case *test_case, bool for_shell);

/* What a problem or a variant is shown. It points into the case. */
assay_case case_view(const problem_case *test_case);

/* "PROBLEM AXIS=VALUE... family=F seed=S", with any files in place of the family. It is fit for a
 * shell or a suite, and is the caller's to free. */
char *case_args(const problem_case *test_case);

/* The bytes in one copy of its arrays. */
double case_bytes(const problem_case *test_case);

/* 0 if the variant gives no rate. */
double case_estimate(const problem_case *test_case, const assay_variant *variant, int threads);
