/* Products and elimination, on files of matrices over GF(2) or GF(256). */
#include "cli/run.h"

#include "formats/matrix_file.h"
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
    for (int i = 0; j->asked->files[i]; i++) {
        if (!matrix_file_read(&j->inputs[i], j->asked->files[i], bits, why)) {
            return false;
        }
    }
    return true;
}

static bool compute(job *j, const char *gf2_problem, const char *gf256_problem, const char *op,
                    failure *why)
{
    const char *polynomial = j->asked->options[RUN_POLY];
    char *words =
        format_text("op=%s %s%s", op, polynomial ? "poly=" : "", polynomial ? polynomial : "");
    const run_operands given = {j->inputs[0].bits == 1 ? gf2_problem : gf256_problem, j->inputs,
                                j->asked->files[1] ? 2 : 1};
    return run_case(&j->answer, j->asked, given, words, why);
}

static bool multiply(job *j, failure *why)
{
    const char *op = j->asked->options[RUN_TRANSPOSE_B] ? "mul-bt" : "mul";
    return compute(j, "gf2-mul", "gf256-mul", op, why) &&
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
        return run_write(j->asked, &counts, why);
    }
    dense_matrix result = j->answer.arrays[RREF_RESULT];
    result.batch = j->inputs[0].batch;
    result.rows = result.batch ? result.rows / result.batch : 0;
    result.is_batch = j->inputs[0].is_batch;
    result.is_list = j->inputs[1].is_list;
    return strcmp(j->asked->operation, "nullspace") == 0
               ? write_bases(j, result, (const int64_t *)counts.data, why)
               : run_write(j->asked, &result, why);
}

static bool eliminate(job *j, failure *why)
{
    return compute(j, "gf2-rref", "gf256-rref", j->asked->operation, why) &&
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
