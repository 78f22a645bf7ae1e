/* Turns a file with a tridiagonal matrix into a case, and its eigenvalues into output. */
#include "cli/run.h"

#include "formats/tridiagonal_file.h"
#include "problems/tridiag_eig/eig.h"
#include "support/memory.h"
#include "support/names.h"

#include <assay/tridiag.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    const run_request *asked;
    int bits;
    assay_tridiag t;
    int64_t first, count;
    double tolerance;
} job;

/* Rounds the entries to the type, in place. */
static bool convert(job *j, tridiagonal_matrix *matrix, failure *why)
{
    double *arrays[] = {matrix->diagonal, matrix->off_diagonal};
    for (int64_t i = 0; i < 2 * matrix->n; i++) {
        const double entry = arrays[i % 2][i / 2];
        const float rounded = (float)entry;
        if (!isfinite(j->bits == 64 ? entry : rounded)) {
            return fail(why, EXIT_BAD_INPUT,
                        "%s: entry (%" PRId64 ", %" PRId64 ") is %g, which is not finite%s",
                        j->asked->files[0], i / 2 + 1 + i % 2, i / 2 + 1, entry,
                        isfinite(entry) ? " in f32" : "");
        }
        if (j->bits == 32) {
            memcpy((char *)arrays[i % 2] + i / 2 * (int64_t)sizeof rounded, &rounded,
                   sizeof rounded);
        }
    }
    j->t = (assay_tridiag){j->bits == 64 ? ASSAY_F64 : ASSAY_F32,
                           matrix->diagonal,
                           matrix->off_diagonal,
                           matrix->n,
                           1,
                           matrix->n};
    return true;
}

/* Reads "A:B". */
static bool parse_pair(const char *text, double pair[2])
{
    char *end = NULL;
    pair[0] = strtod(text, &end);
    if (end == text || *end != ':') {
        return false;
    }
    text = end + 1;
    pair[1] = strtod(text, &end);
    return end != text && !*end && pair[0] <= pair[1];
}

static bool choose_indices(job *j, failure *why)
{
    const run_request *asked = j->asked;
    double pair[2] = {1, (double)j->t.n};
    if (asked->range) {
        if (!parse_pair(asked->range, pair)) {
            return fail(why, EXIT_BAD_INPUT, "--range %.100s is not LO:HI with LO at most HI",
                        asked->range);
        }
        int64_t range[2] = {0};
        assay_context *context = assay_context_create();
        const bool fine = context && assay_tridiag_eig_between(context, NULL, 0, range, NULL, j->t,
                                                               pair[0], pair[1], 0) == ASSAY_OK;
        assay_context_destroy(context);
        j->first = range[0];
        j->count = range[1];
        return fine || fail(why, EXIT_MACHINE_LACKS, "no memory to count the eigenvalues");
    }
    if (asked->index &&
        (!parse_pair(asked->index, pair) || pair[0] < 1 || pair[1] > (double)j->t.n ||
         pair[0] != floor(pair[0]) || pair[1] != floor(pair[1]))) {
        return fail(why, EXIT_BAD_INPUT, "--index %.100s is not I:J with 1 <= I <= J <= %" PRId64,
                    asked->index, j->t.n);
    }
    j->first = (int64_t)pair[0] - 1;
    j->count = (int64_t)pair[1] - j->first;
    return true;
}

static bool compute(const job *j, const catalog *known, failure *why)
{
    const catalog_entry *entry = catalog_problem(known, "tridiag-eig", why);
    char *words =
        format_text("n=%" PRId64 " type=f%d first=%" PRId64 " count=%" PRId64 " tol=%.17g", j->t.n,
                    j->bits, j->first, j->count, j->tolerance);
    problem_case of;
    bool fine = case_parse(&of, entry->problem, words, why);
    free(words);
    if (fine) {
        assay_status status = ASSAY_OK;
        assay_array *arrays = of.layout.arrays;
        arrays[EIG_DIAGONAL].data = (void *)j->t.diagonal;
        arrays[EIG_OFF_DIAGONAL].data = (void *)j->t.off_diagonal;
        arrays[EIG_VALUES].data = allocate((size_t)j->count, sizeof(double));
        arrays[EIG_STATUSES].data = &status;
        fine = run_case(j->asked, entry, &of, arrays, why) &&
               run_write_column(j->asked, arrays[EIG_VALUES].data, j->count, j->bits, why);
        free(arrays[EIG_VALUES].data);
    }
    return fine;
}

bool run_eig(const run_request *asked, const catalog *known, failure *why)
{
    const char *type = asked->type ? asked->type : "f64";
    job j = {.asked = asked, .bits = strcmp(type, "f32") == 0 ? 32 : 64};
    if (j.bits == 64 && strcmp(type, "f64") != 0) {
        return fail_unknown(why, "type", type, &(name_list){"f64, f32"});
    }
    if (asked->index && asked->range) {
        return fail(why, EXIT_BAD_INPUT, "give --index or --range, not both");
    }
    if (asked->tolerance && (!parse_real(asked->tolerance, &j.tolerance) || j.tolerance < 0)) {
        return fail(why, EXIT_BAD_INPUT, "--tol %.100s is not a number of 0 or more",
                    asked->tolerance);
    }
    tridiagonal_matrix matrix;
    if (!tridiagonal_file_read(&matrix, asked->files[0], why)) {
        return false;
    }
    const bool fine =
        convert(&j, &matrix, why) && choose_indices(&j, why) && compute(&j, known, why);
    free(matrix.diagonal);
    free(matrix.off_diagonal);
    return fine;
}
