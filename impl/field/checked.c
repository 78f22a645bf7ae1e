#include "field/checked.h"

#include "core/call.h"
#include "field/tiled.h"

#include <inttypes.h>

#define SHAPE "%" PRId64 " x %" PRId64

static int stride_unit(const field *f)
{
    return f->bits == 1 ? sizeof(uint64_t) : 1;
}

static bool check_view(assay_context *context, const field *f, const char *name, view v,
                       int64_t count)
{
    if (v.rows < 0 || v.cols < 0 || v.rows > ASSAY_MAX_DIMENSION || v.cols > ASSAY_MAX_DIMENSION) {
        return context_fail(context, ASSAY_BAD_ARGUMENT,
                            "%s is " SHAPE ", but a dimension must be from 0 to %" PRId64, name,
                            v.rows, v.cols, ASSAY_MAX_DIMENSION);
    }
    if (v.rows == 0 || v.cols == 0 || count == 0) {
        return true;
    }
    const int64_t least = divide_up(v.cols * f->bits, 8 * stride_unit(f));
    if (v.stride < least) {
        return context_fail(context, ASSAY_BAD_ARGUMENT,
                            "%s has stride %" PRId64 ", but its %" PRId64 " columns need %" PRId64,
                            name, v.stride, v.cols, least);
    }
    if ((double)v.stride * stride_unit(f) * (double)v.rows * (double)count > MAX_BYTES) {
        return context_fail(context, ASSAY_BAD_ARGUMENT, "%s is larger than any memory", name);
    }
    return v.data || context_fail(context, ASSAY_BAD_ARGUMENT, "%s has no data", name);
}

static bool check_shape(assay_context *context, const char *name, view v, int64_t rows,
                        int64_t cols)
{
    return (v.rows == rows && v.cols == cols) ||
           context_fail(context, ASSAY_BAD_ARGUMENT, "%s is " SHAPE ", but must be " SHAPE, name,
                        v.rows, v.cols, rows, cols);
}

static bool check_distinct(assay_context *context, view out, view in)
{
    const bool empty = !out.rows || !out.cols || !in.rows || !in.cols;
    return empty || out.data != in.data ||
           context_fail(context, ASSAY_BAD_ARGUMENT, "the result must not overlap an input");
}

/* All `count` matrices as one. */
static matrix matrix_of(const field *f, view v, int64_t count)
{
    const int64_t stride = v.rows && v.cols && count ? v.stride * stride_unit(f) : 0;
    return (matrix){v.data, v.rows * count, v.cols * f->bits, stride};
}

/* The first of `count` matrices, where the method runs. */
static matrix bring(call *frame, const field *f, view v, int64_t count, unsigned use)
{
    matrix m = call_operand(frame, matrix_of(f, v, count), use);
    m.rows = v.rows;
    return m;
}

static bool begin(call *frame, algebra *with, bool eliminating, view a)
{
    static const char *const problems[2][2] = {{"gf2-mul", "gf2-rref"},
                                               {"gf256-mul", "gf256-rref"}};
    if (!call_begin(frame, with->context, problems[with->field->bits == 8][eliminating], a.data)) {
        return false;
    }
    with->kernels = frame->kernels;
    return true;
}

static bool check_product(assay_context *context, const field *f, view c, view a, view b,
                          unsigned options)
{
    const bool transposed = options & ASSAY_MUL_TRANSPOSE_B;
    if (options & ~(unsigned)(ASSAY_MUL_ADD | ASSAY_MUL_TRANSPOSE_B)) {
        return context_fail(context, ASSAY_BAD_ARGUMENT, "unknown options in %#x", options);
    }
    if (a.cols != (transposed ? b.cols : b.rows)) {
        return context_fail(context, ASSAY_BAD_ARGUMENT,
                            "A is " SHAPE " and B is " SHAPE
                            ", but B must have as many %s as A has "
                            "columns",
                            a.rows, a.cols, b.rows, b.cols, transposed ? "columns" : "rows");
    }
    return check_view(context, f, "A", a, 1) && check_view(context, f, "B", b, 1) &&
           check_shape(context, "C", c, a.rows, transposed ? b.rows : b.cols) &&
           check_view(context, f, "C", c, 1) && check_distinct(context, c, a) &&
           check_distinct(context, c, b);
}

assay_status checked_multiply(assay_context *context, const field *f, view c, view a, view b,
                              unsigned options)
{
    call frame;
    algebra with = {.context = context, .field = f};
    if (!f || !check_product(context, f, c, a, b, options) || !begin(&frame, &with, false, a)) {
        return context->status;
    }
    product job = {matrix_of(f, c, 1), matrix_of(f, a, 1), matrix_of(f, b, 1),
                   .add = options & ASSAY_MUL_ADD, .b_transposed = options & ASSAY_MUL_TRANSPOSE_B};
    if (frame.where == ON_DEVICE) {
        const place places[OPERANDS] = {call_place(&frame, job.a), call_place(&frame, job.b),
                                        call_place(&frame, job.c)};
        multiply_in_tiles(&with, job, places);
        return call_end(&frame);
    }
    if (frame.has_driver) {
        job.a = call_operand(&frame, job.a, READS);
        job.b = call_operand(&frame, job.b, READS);
        job.c = call_operand(&frame, job.c, job.add ? READS | WRITES : WRITES);
    }
    algebra_multiply(&with, job);
    return call_end(&frame);
}

assay_status checked_transpose(assay_context *context, const field *f, view t, view a)
{
    call frame;
    algebra with = {.context = context, .field = f};
    if (!f || !check_view(context, f, "A", a, 1) || !check_shape(context, "T", t, a.cols, a.rows) ||
        !check_view(context, f, "T", t, 1) || !check_distinct(context, t, a) ||
        !begin(&frame, &with, false, a)) {
        return context->status;
    }
    const matrix from = bring(&frame, f, a, 1, READS);
    algebra_transpose(&with, bring(&frame, f, t, 1, WRITES), from, NULL);
    return call_end(&frame);
}

static bool check_request(assay_context *context, const field *f, const request *asked)
{
    const view a = asked->a;
    const view out = asked->out;
    if (asked->count < 0 || asked->count > ASSAY_MAX_DIMENSION) {
        return context_fail(context, ASSAY_BAD_ARGUMENT, "a batch cannot have %" PRId64 " matrices",
                            asked->count);
    }
    if (!check_view(context, f, "A", a, asked->count) ||
        !check_view(context, f, "B", asked->b, asked->count) ||
        !check_view(context, f, "the result", out, asked->count)) {
        return false;
    }
    switch (asked->goal) {
    case WANT_RREF:
        return check_shape(context, "R", out, a.rows, a.cols);
    case WANT_SOLUTION:
        return check_shape(context, "B", asked->b, a.rows, asked->b.cols) &&
               check_shape(context, "X", out, a.cols, asked->b.cols);
    case WANT_INVERSE:
        return (a.rows == a.cols || context_fail(context, ASSAY_BAD_ARGUMENT,
                                                 "A is " SHAPE ", and only a square matrix has an "
                                                 "inverse",
                                                 a.rows, a.cols)) &&
               check_shape(context, "X", out, a.rows, a.cols);
    case WANT_NULLSPACE:
        return check_shape(context, "N", out, out.rows, a.cols);
    default:
        return true;
    }
}

assay_status checked_eliminate(assay_context *context, const field *f, request asked)
{
    call frame;
    algebra with = {.context = context, .field = f};
    if (!f || !check_request(context, f, &asked) || !begin(&frame, &with, true, asked.a)) {
        return context->status;
    }
    const int64_t count = asked.count;
    const int64_t number_bytes = count * (int64_t)sizeof(int64_t);
    const int64_t list_bytes = smaller(asked.a.rows, asked.a.cols) * number_bytes;
    elimination job = {.goal = asked.goal, .count = count};
    job.a = bring(&frame, f, asked.a, count, READS);
    job.b = bring(&frame, f, asked.b, count, READS);
    job.out = bring(&frame, f, asked.out, count, WRITES);
    job.ranks = call_results(&frame, asked.ranks, number_bytes);
    job.nullities = call_results(&frame, asked.nullities, number_bytes);
    job.pivots = call_results(&frame, asked.pivots, list_bytes);
    job.rows = call_results(&frame, asked.rows, list_bytes);
    job.statuses = is_solving(asked.goal) ? call_statuses(&frame, asked.statuses, count) : NULL;
    algebra_eliminate(&with, &job);
    return call_end(&frame);
}
