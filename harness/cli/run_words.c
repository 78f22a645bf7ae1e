#include "cli/run_words.h"

#include "problems/lyra2/lyra2.h"
#include "problems/problems.h"
#include "problems/tridiag_eig/eig.h"
#include "support/memory.h"
#include "support/shell.h"

#include <inttypes.h>
#include <stdlib.h>

static assay_value value_of(const problem_case *test_case, const char *axis)
{
    const assay_case view = case_view(test_case);
    return assay_case_value(&view, axis);
}

static bool has_value(const problem_case *test_case, const char *axis, const char *text)
{
    return strcmp(value_of(test_case, axis).text, text) == 0;
}

static char *with_files(const char *operation, const problem_case *test_case, int count)
{
    char *args = format_text("%s", operation);
    for (int i = 0; i < count; i++) {
        char *path = shell_word(test_case->input.files[i].path);
        args = extend_text(args, " %s", path);
        free(path);
    }
    return args;
}

/* For an axis whose option has its name. */
static char *with_option(char *args, const problem_case *test_case, const char *axis)
{
    const assay_value value = value_of(test_case, axis);
    return extend_text(args, " --%s %s", axis, value.text);
}

static char *field_words(const problem_case *test_case)
{
    if (has_value(test_case, "op", "addmul") || has_value(test_case, "op", "rows")) {
        return NULL;
    }
    const assay_value op = value_of(test_case, "op");
    const bool transposed = has_value(test_case, "op", "mul-bt");
    char *args =
        with_files(transposed ? "mul" : op.text, test_case, test_case->input.files[1].path ? 2 : 1);
    args = extend_text(args, "%s", transposed ? " --transpose-b" : "");
    return value_of(test_case, "poly").axis
               ? with_option(extend_text(args, " --field gf256"), test_case, "poly")
               : args;
}

static char *eig_words(const problem_case *test_case, const assay_family *family)
{
    const int64_t first = value_of(test_case, "first").integer;
    const int64_t count = test_case->layout.arrays[EIG_VALUES].cols;
    const bool all = count == value_of(test_case, "n").integer;
    if ((count == 0 && !all) || (family && strcmp(family->name, "not-finite") == 0)) {
        return NULL;
    }
    char *args = with_option(with_option(with_files("eig", test_case, 1), test_case, "type"),
                             test_case, "tol");
    return all ? args
               : extend_text(args, " --index %" PRId64 ":%" PRId64, first + 1, first + count);
}

static char *det_words(const problem_case *test_case)
{
    return extend_text(with_option(with_files("det", test_case, 1), test_case, "type"), "%s",
                       has_value(test_case, "output", "log") ? " --log" : "");
}

static char *lyra2_words(const problem_case *test_case)
{
    static const char *const axes[] = {"version", "time", "rows", "cols", "length", NULL};
    if (has_value(test_case, "salt", "own")) {
        return NULL;
    }
    char *args = with_files("lyra2", test_case, 1);
    for (const char *const *axis = axes; *axis; axis++) {
        args = with_option(args, test_case, *axis);
    }
    if (has_value(test_case, "salt", "shared")) {
        char *path = shell_word(test_case->input.files[LYRA2_SALTS].path);
        args = extend_text(args, " --salt-hex \"$(cat %s)\"", path);
        free(path);
    }
    return args;
}

char *run_words(const problem_case *test_case, const assay_family *family)
{
    const assay_problem *problem = test_case->problem;
    if (value_of(test_case, "pad").integer > 0) {
        return NULL;
    }
    if (problem == &gf2_mul_problem || problem == &gf256_mul_problem ||
        problem == &gf2_rref_problem || problem == &gf256_rref_problem) {
        return field_words(test_case);
    }
    return problem == &tridiag_eig_problem ? eig_words(test_case, family)
           : problem == &det_problem       ? det_words(test_case)
           : problem == &lyra2_problem     ? lyra2_words(test_case)
                                           : NULL;
}
