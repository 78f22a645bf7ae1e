#include "cli/run_words.h"

#include "problems/lyra2/lyra2.h"
#include "problems/problems.h"
#include "problems/tridiag_eig/eig.h"
#include "support/memory.h"
#include "support/shell.h"

#include <inttypes.h>
#include <stdlib.h>

static assay_value value_of(const problem_case *of, const char *axis)
{
    const assay_case view = case_view(of);
    return assay_case_value(&view, axis);
}

static bool has_value(const problem_case *of, const char *axis, const char *text)
{
    return strcmp(value_of(of, axis).text, text) == 0;
}

static char *with_files(const char *operation, const problem_case *of, int count)
{
    char *words = format_text("%s", operation);
    for (int i = 0; i < count; i++) {
        char *path = shell_word(of->input.files[i].path);
        words = extend_text(words, " %s", path);
        free(path);
    }
    return words;
}

/* For an axis whose option has its name. */
static char *with_option(char *words, const problem_case *of, const char *axis)
{
    const assay_value value = value_of(of, axis);
    return extend_text(words, " --%s %s", axis, value.text);
}

static char *field_words(const problem_case *of)
{
    if (has_value(of, "op", "addmul") || has_value(of, "op", "rows")) {
        return NULL;
    }
    const assay_value op = value_of(of, "op");
    const bool transposed = has_value(of, "op", "mul-bt");
    char *words = with_files(transposed ? "mul" : op.text, of, of->input.files[1].path ? 2 : 1);
    words = extend_text(words, "%s", transposed ? " --transpose-b" : "");
    return value_of(of, "poly").axis ? with_option(extend_text(words, " --field gf256"), of, "poly")
                                     : words;
}

static char *eig_words(const problem_case *of, const assay_family *family)
{
    const int64_t first = value_of(of, "first").integer;
    const int64_t count = of->layout.arrays[EIG_VALUES].cols;
    const bool all = count == value_of(of, "n").integer;
    if ((count == 0 && !all) || (family && strcmp(family->name, "not-finite") == 0)) {
        return NULL;
    }
    char *words = with_option(with_option(with_files("eig", of, 1), of, "type"), of, "tol");
    return all ? words
               : extend_text(words, " --index %" PRId64 ":%" PRId64, first + 1, first + count);
}

static char *det_words(const problem_case *of)
{
    return extend_text(with_option(with_files("det", of, 1), of, "type"), "%s",
                       has_value(of, "output", "log") ? " --log" : "");
}

static char *lyra2_words(const problem_case *of)
{
    static const char *const axes[] = {"version", "time", "rows", "cols", "length", NULL};
    if (has_value(of, "salt", "own")) {
        return NULL;
    }
    char *words = with_files("lyra2", of, 1);
    for (const char *const *axis = axes; *axis; axis++) {
        words = with_option(words, of, *axis);
    }
    if (has_value(of, "salt", "shared")) {
        char *path = shell_word(of->input.files[LYRA2_SALTS].path);
        words = extend_text(words, " --salt-hex \"$(cat %s)\"", path);
        free(path);
    }
    return words;
}

char *run_words(const problem_case *of, const assay_family *family)
{
    const assay_problem *problem = of->problem;
    if (value_of(of, "pad").integer > 0) {
        return NULL;
    }
    if (problem == &gf2_mul_problem || problem == &gf256_mul_problem ||
        problem == &gf2_rref_problem || problem == &gf256_rref_problem) {
        return field_words(of);
    }
    return problem == &tridiag_eig_problem ? eig_words(of, family)
           : problem == &det_problem       ? det_words(of)
           : problem == &lyra2_problem     ? lyra2_words(of)
                                           : NULL;
}
