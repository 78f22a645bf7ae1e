/* The operations of `assay run`, each of which takes a user's files through a problem. */
#pragma once

#include "plan/case.h"
#include "plan/invocation.h"
#include "plan/plan.h"

#include <argp.h>
#include <inttypes.h>

typedef struct {
    const invocation *command;
    const char *operation;
    char **files;                 /* ends with NULL */
    const char *output, *variant; /* NULL if not given */
    bool check;
} run_request;

/* A table of these ends with one that has no name. */
typedef struct {
    const char *name, *usage;
    int least_files, most_files;
    /* Its own, without keys. Two operations' options of one name must agree on having a value. */
    const struct argp_option *options;
    bool (*run)(const run_request *asked, failure *why);
} run_operation;

static inline const char *run_option(const run_request *asked, const char *name)
{
    return option_value(asked->command, name);
}

/* clang-format off */
#define TYPE_OPTION {"type", .arg = "TYPE", .doc = "f64 (the default) or f32"}
/* clang-format on */

bool run_real_type(assay_type *type, const run_request *asked, failure *why);

/* What an operation hands to its problem. */
typedef struct {
    const assay_problem *problem;
    const dense_matrix *inputs; /* the problem's first arrays, which give the sizes */
    int files;                  /* how many of them have a shape of their own */
} run_operands;

/* The case of these operands and KEY=VALUE settings, unless their shapes make none. */
bool run_resolve(problem_case *test_case, const run_request *asked, run_operands given,
                 const char *args, failure *why);

/* A case's outputs, in their natural shapes and their arrays' places. The rest are zeros. */
typedef struct {
    dense_matrix arrays[ASSAY_MAX_ARRAYS];
} run_answer;

/* The row of the variant that was asked for, or else of the fastest. */
bool run_choose_row(planned_row *row, const run_request *asked, const problem_case *test_case,
                    failure *why);

/* With --check, a wrong answer is a failure. Free `out` whether or not this succeeds. */
bool run_row(run_answer *out, const run_request *asked, const problem_case *test_case,
             planned_row row, failure *why);

/* Those three steps in one. It frees `args`. */
bool run_case(run_answer *out, const run_request *asked, run_operands given, char *args,
              failure *why);

void run_answer_free(run_answer *answer);
