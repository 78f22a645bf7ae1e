/* Turns files of matrices over GF(2) or GF(256) into a case, and its answer into output. */
#include "cli/run.h"

#include "formats/matrix_file.h"
#include "problems/field_mul/mul.h"
#include "problems/field_rref/rref.h"
#include "support/memory.h"
#include "support/names.h"

#include <assay/context.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/random.h>

#define SHAPE "%" PRId64 " x %" PRId64

typedef struct {
    const run_request *asked;
    int bits;
    dense_matrix inputs[2];
    problem_case of;
    assay_array arrays[ASSAY_MAX_ARRAYS];
} job;

static bool read_inputs(job *j, int count, failure *why)
{
    const run_request *asked = j->asked;
    const char *field = asked->field ? asked->field : "gf2";
    int64_t polynomial = 0;
    j->bits = strcmp(field, "gf256") == 0 ? 8 : 1;
    if (j->bits == 1 && strcmp(field, "gf2") != 0) {
        return fail_unknown(why, "field", field, &(name_list){"gf2, gf256"});
    }
    if (asked->polynomial && j->bits == 1) {
        return fail(why, EXIT_BAD_INPUT, "--poly needs --field gf256");
    }
    if (asked->polynomial && !parse_integer(asked->polynomial, &polynomial)) {
        return fail(why, EXIT_BAD_INPUT, "--poly %.100s is not a number such as 0x11D",
                    asked->polynomial);
    }
    for (int i = 0; i < count; i++) {
        if (!matrix_file_read(&j->inputs[i], asked->files[i], j->bits, why)) {
            return false;
        }
    }
    return true;
}

static bool create_output(assay_array *array, failure *why)
{
    /* Lists are as good as rows of bytes. */
    const int bits = array->bits == 1 ? 1 : 8;
    dense_matrix made;
    const bool fine =
        dense_matrix_create(&made, array->rows, array->cols * (array->bits / bits), bits, why);
    array->data = made.data;
    return fine || fail_at(why, "the result");
}

/* The files' matrices are the problem's first arrays. `axes` is freed. */
static bool compute(job *j, const catalog *known, const char *suffix, char *axes, failure *why)
{
    /* The seed picks Freivalds' vectors, which should not be the same every time. */
    uint32_t seed = 0;
    bool fine = getentropy(&seed, sizeof seed) == 0 || fail_errno(why, "a random seed");
    const char *polynomial = j->asked->polynomial;
    char *name = format_text("gf%d-%s", 1 << j->bits, suffix);
    char *words = format_text("%s seed=%" PRIu32 " %s%s", axes, seed, polynomial ? "poly=" : "",
                              polynomial ? polynomial : "");
    const catalog_entry *entry = catalog_problem(known, name, why);
    fine = fine && case_parse(&j->of, entry->problem, words, why);
    free(words);
    free(name);
    free(axes);
    for (int i = 0; fine && i < ASSAY_MAX_ARRAYS; i++) {
        j->arrays[i] = j->of.layout.arrays[i];
        if (j->arrays[i].use == ASSAY_INPUT && i < 2) {
            j->arrays[i].data = j->inputs[i].data;
            j->arrays[i].stride = j->inputs[i].stride;
        } else if (j->arrays[i].use) {
            fine = create_output(&j->arrays[i], why);
        }
    }
    return fine && run_case(j->asked, entry, &j->of, j->arrays, why);
}

static bool write_rows(const job *j, int which, int64_t rows, failure *why)
{
    const assay_array *array = &j->arrays[which];
    const dense_matrix result = {array->data, rows, array->cols, array->stride, array->bits};
    return matrix_file_write(j->asked->output, &result, why);
}

static bool finish(job *j, bool fine)
{
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        free(j->arrays[i].use == ASSAY_OUTPUT ? j->arrays[i].data : NULL);
    }
    free(j->inputs[0].data);
    free(j->inputs[1].data);
    return fine;
}

static bool refuse_shapes(const job *j, const char *demand, failure *why)
{
    return fail(why, EXIT_BAD_INPUT, "%s is " SHAPE " and %s is " SHAPE ", but %s",
                j->asked->files[0], j->inputs[0].rows, j->inputs[0].cols, j->asked->files[1],
                j->inputs[1].rows, j->inputs[1].cols, demand);
}

static bool multiply(job *j, const catalog *known, failure *why)
{
    const dense_matrix *a = &j->inputs[0];
    const dense_matrix *b = &j->inputs[1];
    const bool transposed = j->asked->transpose_b;
    if (transposed && a->cols != b->cols) {
        return refuse_shapes(j, "with --transpose-b they need the same number of columns", why);
    }
    if (!transposed && a->cols != b->rows) {
        return refuse_shapes(
            j,
            a->cols == b->cols ? "a product needs B's rows to match A's columns; try --transpose-b"
                               : "a product needs B's rows to match A's columns",
            why);
    }
    char *axes = format_text("m=%" PRId64 " k=%" PRId64 " n=%" PRId64 " op=%s", a->rows, a->cols,
                             transposed ? b->rows : b->cols, transposed ? "mul-bt" : "mul");
    return compute(j, known, "mul", axes, why) && write_rows(j, MUL_C, a->rows, why);
}

bool run_mul(const run_request *asked, const catalog *known, failure *why)
{
    job j = {.asked = asked};
    return finish(&j, read_inputs(&j, 2, why) && multiply(&j, known, why));
}

static bool write_answer(const job *j, failure *why)
{
    const assay_status *status = j->arrays[RREF_STATUSES].data;
    const int64_t *count = j->arrays[RREF_COUNTS].data;
    if (status && *status != ASSAY_OK) {
        return *status == ASSAY_SINGULAR
                   ? fail(why, EXIT_CHECK_FAILED, "%s is singular", j->asked->files[0])
                   : fail(why, EXIT_CHECK_FAILED, "the system has no solution");
    }
    if (j->arrays[RREF_RESULT].use) {
        const bool basis = count && strcmp(j->asked->operation, "nullspace") == 0;
        return write_rows(j, RREF_RESULT, basis ? *count : j->arrays[RREF_RESULT].rows, why);
    }
    return count && run_write_column(j->asked, &(double){(double)*count}, 1, 64, why);
}

static bool eliminate(job *j, const catalog *known, bool solving, failure *why)
{
    const dense_matrix *a = &j->inputs[0];
    if (solving && a->rows != j->inputs[1].rows) {
        return refuse_shapes(j, "a system needs the same number of rows on both sides", why);
    }
    if (strcmp(j->asked->operation, "inverse") == 0 && a->rows != a->cols) {
        return fail(why, EXIT_BAD_INPUT, "%s is " SHAPE ", but only a square matrix has an inverse",
                    j->asked->files[0], a->rows, a->cols);
    }
    char *axes = format_text("m=%" PRId64 " n=%" PRId64 " rhs=%" PRId64 " op=%s", a->rows, a->cols,
                             j->inputs[1].cols, j->asked->operation);
    return compute(j, known, "rref", axes, why) && write_answer(j, why);
}

bool run_elimination(const run_request *asked, const catalog *known, failure *why)
{
    const bool solving = strcmp(asked->operation, "solve") == 0;
    job j = {.asked = asked};
    return finish(&j, read_inputs(&j, solving ? 2 : 1, why) && eliminate(&j, known, solving, why));
}
