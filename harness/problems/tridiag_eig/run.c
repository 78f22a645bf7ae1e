/* Eigenvalues and eigenvectors of a file's tridiagonal matrix, or of a batch of them. */
#include "formats/matrix_file.h"
#include "formats/notice.h"
#include "formats/tridiagonal_file.h"
#include "problems/builtin.h"
#include "problems/tridiag_eig/eig.h"
#include "reference/real.h"
#include "support/memory.h"

#include <assay/tridiag.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    const run_request *asked;
    assay_type type;
    double tolerance;
    tridiagonal_matrix read;
    dense_matrix inputs[2]; /* rounded to the type, with a row for each matrix */
    int64_t first, count;
    run_answer answer;
} run_state;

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

static bool check_count(const run_state *j, const double ends[2], failure *why)
{
    if (!eig_check_range(j->inputs[EIG_DIAGONAL].data, j->inputs[EIG_OFF_DIAGONAL].data, j->type,
                         j->read.n, ends, j->first, j->count)) {
        return fail(why, EXIT_CHECK_FAILED,
                    "the count of %" PRId64 " in the range failed the check (sturm)", j->count);
    }
    notice("the count of %" PRId64 " in the range passed the check (sturm)", j->count);
    return true;
}

static bool choose_by_range(run_state *j, const char *text, failure *why)
{
    double ends[2] = {0};
    if (!parse_pair(text, ends)) {
        return refuse(why, "--range %.100s is not LO:HI with LO at most HI", text);
    }
    if (j->read.batch != 1) {
        return refuse(why, "--range may give each matrix of a batch another count; use --index");
    }
    const assay_tridiag t = {j->type == ASSAY_TYPE_F64 ? ASSAY_F64 : ASSAY_F32,
                             j->inputs[EIG_DIAGONAL].data,
                             j->inputs[EIG_OFF_DIAGONAL].data,
                             j->read.n,
                             1,
                             j->read.n};
    int64_t range[2] = {0};
    assay_context *context = assay_context_create();
    const bool fine = context && assay_tridiag_eig_between(context, NULL, 0, range, NULL, t,
                                                           ends[0], ends[1], 0) == ASSAY_OK;
    assay_context_destroy(context);
    j->first = range[0];
    j->count = range[1];
    if (!fine) {
        return fail(why, EXIT_MACHINE_LACKS, "no memory to count the eigenvalues");
    }
    return !j->asked->check || check_count(j, ends, why);
}

/* NULL means all. */
static bool choose_by_index(run_state *j, const char *text, failure *why)
{
    double pair[2] = {1, (double)j->read.n};
    if (text && (!parse_pair(text, pair) || pair[0] < 1 || pair[1] > (double)j->read.n ||
                 pair[0] != floor(pair[0]) || pair[1] != floor(pair[1]))) {
        return refuse(why, "--index %.100s is not I:J with 1 <= I <= J <= %" PRId64, text,
                      j->read.n);
    }
    j->first = (int64_t)pair[0] - 1;
    j->count = (int64_t)pair[1] - j->first;
    return true;
}

/* A result of this shape for each matrix, as yet without data. */
static dense_matrix result_like_input(const run_state *j, int64_t rows, int64_t cols)
{
    return (dense_matrix){.batch = j->read.batch,
                          .rows = rows,
                          .cols = cols,
                          .stride = cols * assay_type_bits(j->type) / 8,
                          .type = j->type,
                          .is_batch = j->read.is_batch,
                          .leading = j->read.leading};
}

static bool write_vectors(const run_state *j, const char *path, failure *why)
{
    const int64_t n = j->read.n;
    dense_matrix columns = result_like_input(j, n, j->count);
    if (!dense_matrix_allocate(&columns, why)) {
        return false;
    }
    for (int64_t row = 0; row < j->read.batch * j->count; row++) {
        for (int64_t i = 0; i < n; i++) {
            dense_matrix_put(&columns, row / j->count * n + i, row % j->count,
                             dense_matrix_get(&j->answer.arrays[EIG_VECTORS], row, i));
        }
    }
    const bool fine = matrix_file_write(path, &columns, why);
    free(columns.data);
    return fine;
}

static bool write_weights(const run_state *j, failure *why)
{
    const int bits = assay_type_bits(j->type);
    const int64_t components = run_option(j->asked, "vectors") ? j->read.n : 1;
    dense_matrix pairs = result_like_input(j, j->count, 2);
    if (!dense_matrix_allocate(&pairs, why)) {
        return false;
    }
    for (int64_t row = 0; row < j->read.batch * j->count; row++) {
        const double first = ref_real(j->answer.arrays[EIG_VECTORS].data, bits, row * components);
        dense_matrix_put(&pairs, row, 0, ref_real(j->answer.arrays[EIG_VALUES].data, bits, row));
        dense_matrix_put(&pairs, row, 1, first * first);
    }
    const bool fine = matrix_file_write(j->asked->output, &pairs, why);
    free(pairs.data);
    return fine;
}

static bool write_values(const run_state *j, failure *why)
{
    dense_matrix values = result_like_input(j, j->count, 1);
    values.data = j->answer.arrays[EIG_VALUES].data;
    values.is_list = true;
    return matrix_file_write(j->asked->output, &values, why);
}

static bool compute(run_state *j, failure *why)
{
    const char *vectors = run_option(j->asked, "vectors");
    const bool weights = run_option(j->asked, "weights");
    char *args = format_text("type=%s first=%" PRId64 " count=%" PRId64 " tol=%.17g vectors=%s",
                             type_name(j->type), j->first, j->count, j->tolerance,
                             vectors   ? "all"
                             : weights ? "first"
                                       : "none");
    if (!run_case(&j->answer, j->asked, (run_operands){&tridiag_eig_problem, j->inputs, 1}, args,
                  why)) {
        return false;
    }
    return (!vectors || write_vectors(j, vectors, why)) &&
           (weights ? write_weights : write_values)(j, why);
}

static bool read_options(run_state *j, failure *why)
{
    if (run_option(j->asked, "index") && run_option(j->asked, "range")) {
        return refuse(why, "give --index or --range, not both");
    }
    const char *text = run_option(j->asked, "tol");
    if (text && (!parse_real(text, &j->tolerance) || j->tolerance < 0)) {
        return refuse(why, "--tol %.100s is not a number of 0 or more", text);
    }
    const char *vectors = run_option(j->asked, "vectors");
    if (j->tolerance > 0 && (vectors || run_option(j->asked, "weights"))) {
        return refuse(why, "vectors need eigenvalues of full accuracy, so leave out --tol");
    }
    if (vectors && j->asked->output && strcmp(vectors, j->asked->output) == 0) {
        return refuse(why, "--vectors and --output name the same file");
    }
    return run_real_type(&j->type, j->asked, why) && matrix_file_can_write(vectors, false, why);
}

static bool run(const run_request *asked, failure *why)
{
    const char *range = run_option(asked, "range");
    run_state j = {.asked = asked};
    const bool fine = read_options(&j, why) &&
                      tridiagonal_file_read(&j.read, asked->files[0], why) &&
                      (tridiagonal_round(j.inputs, &j.read, j.type, true, why) ||
                       fail_at(why, "%s", asked->files[0])) &&
                      (range ? choose_by_range(&j, range, why)
                             : choose_by_index(&j, run_option(asked, "index"), why)) &&
                      compute(&j, why);
    run_answer_free(&j.answer);
    dense_matrices_free(j.inputs, 2);
    free(j.read.diagonal);
    free(j.read.off_diagonal);
    return fine;
}

static const struct argp_option options[] = {
    TYPE_OPTION,
    {"index", .arg = "I:J", .doc = "eigenvalues I to J, counting from 1"},
    {"range", .arg = "LO:HI", .doc = "eigenvalues above LO and at most HI"},
    {"tol", .arg = "TOLERANCE", .doc = "absolute; a tiny one gives relative accuracy"},
    {"vectors", .arg = "FILE", .doc = "write the eigenvectors here, one a column"},
    {"weights", .doc = "give the square of its vector's first component beside each eigenvalue"},
    {0},
};

const run_operation tridiag_eig_operations[] = {{"eig", "T", 1, 1, options, run}, {0}};
