/* `assay run`: one operation on the user's own files. */
#pragma once

#include "formats/dense_matrix.h"
#include "plan/case.h"

#include <inttypes.h>

/* Those that every operation has come first, and each operation's own lie together. */
typedef enum {
    RUN_OUTPUT,
    RUN_VARIANT,
    RUN_PLUGIN,
    RUN_CHECK,
    RUN_FIELD,
    RUN_POLY,
    RUN_TRANSPOSE_B,
    RUN_INDEX,
    RUN_RANGE,
    RUN_TOL,
    RUN_TYPE,
    RUN_LOG,
    RUN_EXACT,
    RUN_PASSWORD_HEX,
    RUN_SALT_HEX,
    RUN_VERSION,
    RUN_TIME,
    RUN_ROWS,
    RUN_COLS,
    RUN_LENGTH,
    RUN_OPTIONS,
} run_option;

typedef struct {
    const char *operation;
    char **files; /* ends with NULL */
    const char
        *options[RUN_OPTIONS]; /* each one's argument; "" if it takes none; NULL if not given */
    char **plugins;
    size_t plugin_count;
    catalog known;
} run_request;

typedef bool run_operation(const run_request *asked, failure *why);

run_operation run_mul, run_elimination, run_eig, run_det, run_det_exact, run_lyra2;

/* The bits of an entry, from --type. */
bool run_real_bits(int *bits, const run_request *asked, failure *why);

/* What an operation hands to its problem. */
typedef struct {
    const char *problem;
    const dense_matrix *inputs; /* the problem's first arrays, which give the sizes */
    int files;                  /* how many of them have a shape of their own */
} run_operands;

/* The case of these operands and KEY=VALUE words, unless their shapes make none. */
bool run_settle(problem_case *test_case, const run_request *asked, run_operands given,
                const char *args, failure *why);

/* A case's outputs, in their places among its arrays. The rest are all zeros. */
typedef struct {
    dense_matrix arrays[ASSAY_MAX_ARRAYS];
} run_answer;

/* Runs the variant that was asked for, or the fastest, on that case. The words are freed. With
 * --check, a wrong answer is a failure. `out` gets the outputs, each as one matrix, and is released
 * whether or not this succeeds. */
bool run_case(run_answer *out, const run_request *asked, run_operands given, char *args,
              failure *why);

void run_answer_free(run_answer *answer);

bool run_write(const run_request *asked, const dense_matrix *result, failure *why);
