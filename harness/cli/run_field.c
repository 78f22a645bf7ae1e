/* Products and elimination, on files of matrices over GF(2) or GF(256). */
#include "cli/run.h"

#include "formats/matrix_file.h"
#include "problems/common/field.h"
#include "problems/field_mul/mul.h"
#include "problems/field_rref/rref.h"
#include "support/memory.h"
#include "support/names.h"

#include <assay/context.h>
#include <stdlib.h>

typedef struct {
    const run_request *asked;
    dense_matrix inputs[2];
    run_answer answer;
} job;

static bool read_input(job *j, int index, int bits, failure *why)
{
    static const assay_axis axis = POLY_AXIS;
    const char *path = j->asked->files[index];
    const char *polynomial = j->asked->options[RUN_POLY];
    return matrix_file_read(&j->inputs[index], path, bits, why) &&
           matrix_file_check_polynomial(path, j->inputs[index].polynomial,
                                        polynomial ? polynomial : axis.preset, "--poly ", why);
}

static bool read_inputs(job *j, failure *why)
{
    const char *field = j->asked->options[RUN_FIELD] ? j->asked->options[RUN_FIELD] : "gf2";
    const char *polynomial = j->asked->options[RUN_POLY];
    const int bits = strcasecmp(field, "gf256") == 0 ? 8 : 1;
    if (bits == 1 && strcasecmp(field, "gf2") != 0) {
        return fail_unknown(why, "field", field, &(name_list){"gf2, gf256"});
    }
    if (polynomial && bits == 1) {
        return fail(why, EXIT_BAD_INPUT, "--poly needs --field gf256");
    }
    if (polynomial && !parse_integer(polynomial, &(int64_t){0})) {
        return fail(why, EXIT_BAD_INPUT, "--poly %.100s is not a number such as 0x11D", polynomial);
    }
    return read_input(j, 0, bits, why) && (!j->asked->files[1] || read_input(j, 1, bits, why));
}

/* For the caller to free. */
static char *case_words_for(const job *j, const char *op)
{
    const char *polynomial = j->asked->options[RUN_POLY];
    return format_text("op=%s %s%s", op, polynomial ? "poly=" : "", polynomial ? polynomial : "");
}

/* Matrices are paired in order, which is NumPy's pairing only if the batches have one shape. */
static bool check_pairing(const job *j, failure *why)
{
    const batch_shape *a = &j->inputs[0].leading;
    const batch_shape *b = &j->inputs[1].leading;
    const bool are_paired = j->inputs[0].batch == j->inputs[1].batch && j->inputs[0].batch > 1;
    return !are_paired || memcmp(a->sizes, b->sizes, sizeof a->sizes) == 0 ||
           fail(why, EXIT_BAD_INPUT, "the batches of %s and %s have different shapes",
                j->asked->files[0], j->asked->files[1]);
}

static run_operands factors(const dense_matrix pair[2])
{
    return (run_operands){pair[0].bits == 1 ? "gf2-mul" : "gf256-mul", pair, 2};
}

static const char *product_op(const job *j)
{
    return j->asked->options[RUN_TRANSPOSE_B] ? "mul-bt" : "mul";
}

/* A lone matrix is a factor of every product of the other file's batch. */
static bool create_products(dense_matrix *out, const job *j, failure *why)
{
    const dense_matrix *a = &j->inputs[0];
    const dense_matrix *b = &j->inputs[1];
    if (a->batch != b->batch && a->batch != 1 && b->batch != 1) {
        return fail(why, EXIT_BAD_INPUT,
                    "%s and %s hold %" PRId64 " and %" PRId64
                    " matrices; a product needs as many in both, or one in either",
                    j->asked->files[0], j->asked->files[1], a->batch, b->batch);
    }
    const dense_matrix first[] = {dense_matrix_part(a, 0, a->rows),
                                  dense_matrix_part(b, 0, b->rows)};
    problem_case test_case;
    char *args = case_words_for(j, product_op(j));
    const bool fits =
        check_pairing(j, why) && run_settle(&test_case, j->asked, factors(first), args, why);
    free(args);
    if (!fits) {
        return false;
    }
    const dense_matrix *stack = a->batch != 1 || (b->batch == 1 && a->is_batch) ? a : b;
    *out = (dense_matrix){.batch = stack->batch,
                          .rows = a->rows,
                          .cols = test_case.layout.arrays[MUL_C].cols,
                          .bits = a->bits,
                          .is_batch = stack->is_batch,
                          .leading = stack->leading};
    return dense_matrix_allocate(out, why) || fail_at(why, "the result");
}

/* The products from `first` on that have the same B, as one product with a tall A. */
static bool multiply_some(const dense_matrix *products, const job *j, int64_t first, int64_t count,
                          failure *why)
{
    const dense_matrix *a = &j->inputs[0];
    const dense_matrix *b = &j->inputs[1];
    const dense_matrix pair[] = {dense_matrix_part(a, first % a->batch * a->rows, count * a->rows),
                                 dense_matrix_part(b, first * b->rows, b->rows)};
    run_answer answer;
    const bool fine =
        run_case(&answer, j->asked, factors(pair), case_words_for(j, product_op(j)), why);
    if (fine) {
        const dense_matrix to = dense_matrix_part(products, first * a->rows, count * a->rows);
        dense_matrix_copy(&to, &answer.arrays[MUL_C]);
    }
    run_answer_free(&answer);
    return fine;
}

static bool multiply_batches(const job *j, failure *why)
{
    dense_matrix products = {0};
    bool fine = create_products(&products, j, why);
    const int64_t count = j->inputs[1].batch == 1 ? products.batch : 1;
    for (int64_t first = 0; fine && first < products.batch; first += count) {
        fine = multiply_some(&products, j, first, count, why);
    }
    fine = fine && run_write(j->asked, &products, why);
    free(products.data);
    return fine;
}

static bool multiply(job *j, failure *why)
{
    if (j->inputs[0].is_batch || j->inputs[1].is_batch) {
        return multiply_batches(j, why);
    }
    return run_case(&j->answer, j->asked, factors(j->inputs), case_words_for(j, product_op(j)),
                    why) &&
           run_write(j->asked, &j->answer.arrays[MUL_C], why);
}

static bool check_statuses(const job *j, failure *why)
{
    const dense_matrix *list = &j->answer.arrays[RREF_STATUSES];
    const assay_status *statuses = (const assay_status *)list->data;
    for (int64_t i = 0; i < list->rows; i++) {
        if (statuses[i] == ASSAY_OK) {
            continue;
        }
        if (statuses[i] == ASSAY_SINGULAR) {
            fail(why, EXIT_CHECK_FAILED, "%s is singular", j->asked->files[0]);
        } else {
            fail(why, EXIT_CHECK_FAILED, "the system has no solution");
        }
        return j->inputs[0].is_batch && fail_at(why, "matrix %" PRId64 " of the batch", i + 1);
    }
    return true;
}

/* The bases of a batch must have one shape, so rows of zeros make up the shorter ones. */
static bool write_bases(const job *j, dense_matrix found, const int64_t *nullities, failure *why)
{
    dense_matrix bases = found;
    bases.rows = 0;
    for (int64_t i = 0; i < found.batch; i++) {
        bases.rows = nullities[i] > bases.rows ? nullities[i] : bases.rows;
    }
    if (!dense_matrix_allocate(&bases, why)) {
        return false;
    }
    for (int64_t i = 0; i < found.batch; i++) {
        const dense_matrix to = dense_matrix_part(&bases, i * bases.rows, nullities[i]);
        const dense_matrix from = dense_matrix_part(&found, i * found.rows, nullities[i]);
        dense_matrix_copy(&to, &from);
    }
    const bool written = run_write(j->asked, &bases, why);
    free(bases.data);
    return written;
}

static bool write_answer(const job *j, failure *why)
{
    dense_matrix counts = j->answer.arrays[RREF_COUNTS];
    if (strcmp(j->asked->operation, "rank") == 0) {
        counts.is_integer = counts.is_list = true;
        counts.leading = j->inputs[0].leading;
        return run_write(j->asked, &counts, why);
    }
    dense_matrix result = j->answer.arrays[RREF_RESULT];
    result.batch = j->inputs[0].batch;
    result.rows = result.batch ? result.rows / result.batch : 0;
    result.is_batch = j->inputs[0].is_batch;
    result.leading = j->inputs[0].leading;
    result.is_list = j->inputs[1].is_list;
    return strcmp(j->asked->operation, "nullspace") == 0
               ? write_bases(j, result, (const int64_t *)counts.data, why)
               : run_write(j->asked, &result, why);
}

static bool eliminate(job *j, failure *why)
{
    const run_operands given = {j->inputs[0].bits == 1 ? "gf2-rref" : "gf256-rref", j->inputs,
                                j->asked->files[1] ? 2 : 1};
    return check_pairing(j, why) &&
           run_case(&j->answer, j->asked, given, case_words_for(j, j->asked->operation), why) &&
           check_statuses(j, why) && write_answer(j, why);
}

static bool run_job(const run_request *asked, bool (*work)(job *, failure *), failure *why)
{
    job j = {.asked = asked};
    const bool fine = read_inputs(&j, why) && work(&j, why);
    run_answer_free(&j.answer);
    free(j.inputs[0].data);
    free(j.inputs[1].data);
    return fine;
}

bool run_mul(const run_request *asked, failure *why)
{
    return run_job(asked, multiply, why);
}

bool run_elimination(const run_request *asked, failure *why)
{
    return run_job(asked, eliminate, why);
}
