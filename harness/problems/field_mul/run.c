/* `assay run mul`. A lone matrix is a factor of every product of the other file's batch. */
#include "formats/matrix_file.h"
#include "problems/builtin.h"
#include "problems/common/field_operands.h"
#include "problems/field_mul/mul.h"
#include "support/memory.h"

#include <stdlib.h>

static run_operands factors(const dense_matrix *pair)
{
    return (run_operands){pair->type == ASSAY_TYPE_BIT ? &gf2_mul_problem : &gf256_mul_problem,
                          pair, 2};
}

static char *product_args(const run_request *asked)
{
    return field_args(asked, run_option(asked, "transpose-b") ? "mul-bt" : "mul");
}

static bool create_products(dense_matrix *out, const run_request *asked, const dense_matrix *a,
                            const dense_matrix *b, failure *why)
{
    if (a->batch != b->batch && a->batch != 1 && b->batch != 1) {
        return refuse(why,
                      "%s and %s hold %" PRId64 " and %" PRId64
                      " matrices; a product needs as many in both, or one in either",
                      asked->files[0], asked->files[1], a->batch, b->batch);
    }
    const dense_matrix first[] = {dense_matrix_part(a, 0, a->rows),
                                  dense_matrix_part(b, 0, b->rows)};
    problem_case test_case;
    AUTO_FREE char *args = product_args(asked);
    if (!run_resolve(&test_case, asked, factors(first), args, why)) {
        return false;
    }
    *out = a->batch != 1 || (b->batch == 1 && a->is_batch) ? *a : *b;
    out->rows = a->rows;
    out->cols = test_case.layout.arrays[MUL_C].cols;
    return dense_matrix_allocate(out, why) || fail_at(why, "the result");
}

/* Products that have the same B are done as one, with a tall A. */
static bool multiply_batches(const run_request *asked, const dense_matrix *a, const dense_matrix *b,
                             failure *why)
{
    dense_matrix products = {0};
    bool fine = create_products(&products, asked, a, b, why);
    const int64_t count = b->batch == 1 ? products.batch : 1;
    for (int64_t first = 0; fine && first < products.batch; first += count) {
        const dense_matrix pair[] = {
            dense_matrix_part(a, first % a->batch * a->rows, count * a->rows),
            dense_matrix_part(b, first * b->rows, b->rows)};
        CLEANUP(run_answer_free) run_answer answer;
        fine = run_case(&answer, asked, factors(pair), product_args(asked), why);
        if (fine) {
            const dense_matrix to = dense_matrix_part(&products, first * a->rows, count * a->rows);
            dense_matrix_copy(&to, &answer.arrays[MUL_C]);
        }
    }
    fine = fine && matrix_file_write(asked->output, &products, why);
    free(products.data);
    return fine;
}

static bool multiply(const run_request *asked, const dense_matrix *inputs, failure *why)
{
    if (inputs[MUL_A].is_batch || inputs[MUL_B].is_batch) {
        return multiply_batches(asked, &inputs[MUL_A], &inputs[MUL_B], why);
    }
    CLEANUP(run_answer_free) run_answer answer;
    return run_case(&answer, asked, factors(inputs), product_args(asked), why) &&
           matrix_file_write(asked->output, &answer.arrays[MUL_C], why);
}

static bool run(const run_request *asked, failure *why)
{
    return field_run(asked, multiply, why);
}

static const struct argp_option options[] = {
    FIELD_OPTIONS, {"transpose-b", .doc = "multiply by the transpose of B"}, {0}};

/* One operation serves both fields. */
const run_operation gf2_mul_operations[] = {{"mul", "A B", 2, 2, options, run}, {0}};
const run_operation gf256_mul_operations[] = {{0}};
