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

static bool check_count(const run_state *state, const double ends[2], failure *why)
{
    if (!eig_check_range(state->inputs[EIG_DIAGONAL].data, state->inputs[EIG_OFF_DIAGONAL].data,
                         state->type, state->read.n, ends, state->first, state->count)) {
        return fail(why, EXIT_CHECK_FAILED,
                    "the count of %" PRId64 " in the range failed the check (sturm)", state->count);
    }
    notice("the count of %" PRId64 " in the range passed the check (sturm)", state->count);
    return true;
}

static bool choose_by_range(run_state *state, const char *text, failure *why)
{
    double ends[2] = {0};
    if (!parse_pair(text, ends)) {
        return refuse(why, "--range %.100s is not LO:HI with LO at most HI", text);
    }
    if (state->read.batch != 1) {
        return refuse(why, "--range may give each matrix of a batch another count; use --index");
    }
    const assay_tridiag t = {state->type == ASSAY_TYPE_F64 ? ASSAY_F64 : ASSAY_F32,
                             state->inputs[EIG_DIAGONAL].data,
                             state->inputs[EIG_OFF_DIAGONAL].data,
                             state->read.n,
                             1,
                             state->read.n};
    int64_t range[2] = {0};
    assay_context *context = assay_context_create();
    const bool fine = context && assay_tridiag_eig_between(context, NULL, 0, range, NULL, t,
                                                           ends[0], ends[1], 0) == ASSAY_OK;
    assay_context_destroy(context);
    state->first = range[0];
    state->count = range[1];
    if (!fine) {
        return fail(why, EXIT_MACHINE_LACKS, "no memory to count the eigenvalues");
    }
    return !state->asked->check || check_count(state, ends, why);
}

/* NULL means all. */
static bool choose_by_index(run_state *state, const char *text, failure *why)
{
    double pair[2] = {1, (double)state->read.n};
    if (text && (!parse_pair(text, pair) || pair[0] < 1 || pair[1] > (double)state->read.n ||
                 pair[0] != floor(pair[0]) || pair[1] != floor(pair[1]))) {
        return refuse(why, "--index %.100s is not I:J with 1 <= I <= J <= %" PRId64, text,
                      state->read.n);
    }
    state->first = (int64_t)pair[0] - 1;
    state->count = (int64_t)pair[1] - state->first;
    return true;
}

/* A result of this shape for each matrix, as yet without data. */
static dense_matrix result_like_input(const run_state *state, int64_t rows, int64_t cols)
{
    return (dense_matrix){.batch = state->read.batch,
                          .rows = rows,
                          .cols = cols,
                          .stride = cols * assay_type_bits(state->type) / 8,
                          .type = state->type,
                          .is_batch = state->read.is_batch,
                          .leading = state->read.leading};
}

static bool write_vectors(const run_state *state, const char *path, failure *why)
{
    const int64_t n = state->read.n;
    dense_matrix columns = result_like_input(state, n, state->count);
    if (!dense_matrix_allocate(&columns, why)) {
        return false;
    }
    for (int64_t row = 0; row < state->read.batch * state->count; row++) {
        for (int64_t i = 0; i < n; i++) {
            dense_matrix_put(&columns, row / state->count * n + i, row % state->count,
                             dense_matrix_get(&state->answer.arrays[EIG_VECTORS], row, i));
        }
    }
    const bool fine = matrix_file_write(path, &columns, why);
    free(columns.data);
    return fine;
}

static bool write_weights(const run_state *state, failure *why)
{
    const int bits = assay_type_bits(state->type);
    const int64_t components = run_option(state->asked, "vectors") ? state->read.n : 1;
    dense_matrix pairs = result_like_input(state, state->count, 2);
    if (!dense_matrix_allocate(&pairs, why)) {
        return false;
    }
    for (int64_t row = 0; row < state->read.batch * state->count; row++) {
        const double first =
            ref_real(state->answer.arrays[EIG_VECTORS].data, bits, row * components);
        dense_matrix_put(&pairs, row, 0,
                         ref_real(state->answer.arrays[EIG_VALUES].data, bits, row));
        dense_matrix_put(&pairs, row, 1, first * first);
    }
    const bool fine = matrix_file_write(state->asked->output, &pairs, why);
    free(pairs.data);
    return fine;
}

static bool write_values(const run_state *state, failure *why)
{
    dense_matrix values = result_like_input(state, state->count, 1);
    values.data = state->answer.arrays[EIG_VALUES].data;
    values.is_list = true;
    return matrix_file_write(state->asked->output, &values, why);
}

static bool compute(run_state *state, failure *why)
{
    const char *vectors = run_option(state->asked, "vectors");
    const bool weights = run_option(state->asked, "weights");
    char *args = format_text("type=%s first=%" PRId64 " count=%" PRId64 " tol=%.17g vectors=%s",
                             type_name(state->type), state->first, state->count, state->tolerance,
                             vectors   ? "all"
                             : weights ? "first"
                                       : "none");
    if (!run_case(&state->answer, state->asked,
                  (run_operands){&tridiag_eig_problem, state->inputs, 1}, args, why)) {
        return false;
    }
    return (!vectors || write_vectors(state, vectors, why)) &&
           (weights ? write_weights : write_values)(state, why);
}

static bool read_options(run_state *state, failure *why)
{
    if (run_option(state->asked, "index") && run_option(state->asked, "range")) {
        return refuse(why, "give --index or --range, not both");
    }
    const char *text = run_option(state->asked, "tol");
    if (text && (!parse_real(text, &state->tolerance) || state->tolerance < 0)) {
        return refuse(why, "--tol %.100s is not a number of 0 or more", text);
    }
    const char *vectors = run_option(state->asked, "vectors");
    if (state->tolerance > 0 && (vectors || run_option(state->asked, "weights"))) {
        return refuse(why, "vectors need eigenvalues of full accuracy, so leave out --tol");
    }
    if (vectors && state->asked->output && strcmp(vectors, state->asked->output) == 0) {
        return refuse(why, "--vectors and --output name the same file");
    }
    return run_real_type(&state->type, state->asked, why) &&
           matrix_file_can_write(vectors, false, why);
}

static bool run(const run_request *asked, failure *why)
{
    const char *range = run_option(asked, "range");
    run_state state = {.asked = asked};
    const bool fine = read_options(&state, why) &&
                      tridiagonal_file_read(&state.read, asked->files[0], why) &&
                      (tridiagonal_round(state.inputs, &state.read, state.type, true, why) ||
                       fail_at(why, "%s", asked->files[0])) &&
                      (range ? choose_by_range(&state, range, why)
                             : choose_by_index(&state, run_option(asked, "index"), why)) &&
                      compute(&state, why);
    run_answer_free(&state.answer);
    dense_matrices_free(state.inputs, 2);
    tridiagonal_matrix_free(&state.read);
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
