#include "field/checked.h"
#include "gf256/polynomial.h"

#include <assay/gf256.h>
#include <stdlib.h>

enum { DEFAULT_POLYNOMIAL = 0x11D };

assay_status assay_gf256_set_polynomial(assay_context *context, unsigned polynomial)
{
    context_begin(context);
    if (polynomial >> 8 != 1) {
        context_fail(context, ASSAY_BAD_ARGUMENT,
                     "the polynomial 0x%X is not of degree 8, as 0x11D is", polynomial);
    } else if (!polynomial_is_irreducible(polynomial)) {
        context_fail(context, ASSAY_BAD_ARGUMENT,
                     "the polynomial 0x%X is reducible, so it makes no field", polynomial);
    } else if (!context->gf256 && !(context->gf256 = malloc(sizeof *context->gf256))) {
        context_fail(context, ASSAY_OUT_OF_MEMORY, "no memory for the field's tables");
    } else {
        polynomial_make_field(context->gf256, polynomial);
    }
    return context->status;
}

static const field *begin(assay_context *context)
{
    context_begin(context);
    if (!context->gf256) {
        assay_gf256_set_polynomial(context, DEFAULT_POLYNOMIAL);
    }
    return context->gf256;
}

static view view_of(assay_gf256_matrix m)
{
    return (view){m.data, m.rows, m.cols, m.stride};
}

assay_status assay_gf256_mul(assay_context *context, assay_gf256_matrix c, assay_gf256_matrix a,
                             assay_gf256_matrix b, unsigned options)
{
    return checked_multiply(context, begin(context), view_of(c), view_of(a), view_of(b), options);
}

assay_status assay_gf256_transpose(assay_context *context, assay_gf256_matrix t,
                                   assay_gf256_matrix a)
{
    return checked_transpose(context, begin(context), view_of(t), view_of(a));
}

assay_status assay_gf256_rref(assay_context *context, assay_gf256_matrix r, int64_t *ranks,
                              int64_t *pivots, int64_t *rows, assay_gf256_matrix a, int64_t count)
{
    const request asked = {WANT_RREF,        count,       view_of(r), view_of(a), .ranks = ranks,
                           .pivots = pivots, .rows = rows};
    return checked_eliminate(context, begin(context), asked);
}

assay_status assay_gf256_rank(assay_context *context, int64_t *ranks, assay_gf256_matrix a,
                              int64_t count)
{
    const request asked = {WANT_RANK, count, .a = view_of(a), .ranks = ranks};
    return checked_eliminate(context, begin(context), asked);
}

assay_status assay_gf256_solve(assay_context *context, assay_gf256_matrix x, assay_status *statuses,
                               assay_gf256_matrix a, assay_gf256_matrix b, int64_t count)
{
    const request asked = {WANT_SOLUTION, count,      view_of(x),
                           view_of(a),    view_of(b), .statuses = statuses};
    return checked_eliminate(context, begin(context), asked);
}

assay_status assay_gf256_inverse(assay_context *context, assay_gf256_matrix x,
                                 assay_status *statuses, assay_gf256_matrix a, int64_t count)
{
    const request asked = {WANT_INVERSE, count, view_of(x), view_of(a), .statuses = statuses};
    return checked_eliminate(context, begin(context), asked);
}

assay_status assay_gf256_nullspace(assay_context *context, assay_gf256_matrix n, int64_t *nullities,
                                   assay_gf256_matrix a, int64_t count)
{
    const request asked = {WANT_NULLSPACE, count, view_of(n), view_of(a), .nullities = nullities};
    return checked_eliminate(context, begin(context), asked);
}
