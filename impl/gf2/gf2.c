#include "field/checked.h"

#include <assay/gf2.h>

static const field *begin(assay_context *context)
{
    static const field gf2 = {.bits = 1};
    context_begin(context);
    return &gf2;
}

static view view_of(assay_gf2_matrix m)
{
    return (view){m.data, m.rows, m.cols, m.stride};
}

assay_status assay_gf2_mul(assay_context *context, assay_gf2_matrix c, assay_gf2_matrix a,
                           assay_gf2_matrix b, unsigned options)
{
    return checked_multiply(context, begin(context), view_of(c), view_of(a), view_of(b), options);
}

assay_status assay_gf2_transpose(assay_context *context, assay_gf2_matrix t, assay_gf2_matrix a)
{
    return checked_transpose(context, begin(context), view_of(t), view_of(a));
}

assay_status assay_gf2_rref(assay_context *context, assay_gf2_matrix r, int64_t *ranks,
                            int64_t *pivots, int64_t *rows, assay_gf2_matrix a, int64_t count)
{
    const request asked = {WANT_RREF,        count,       view_of(r), view_of(a), .ranks = ranks,
                           .pivots = pivots, .rows = rows};
    return checked_eliminate(context, begin(context), asked);
}

assay_status assay_gf2_rank(assay_context *context, int64_t *ranks, assay_gf2_matrix a,
                            int64_t count)
{
    const request asked = {WANT_RANK, count, .a = view_of(a), .ranks = ranks};
    return checked_eliminate(context, begin(context), asked);
}

assay_status assay_gf2_solve(assay_context *context, assay_gf2_matrix x, assay_status *statuses,
                             assay_gf2_matrix a, assay_gf2_matrix b, int64_t count)
{
    const request asked = {WANT_SOLUTION, count,      view_of(x),
                           view_of(a),    view_of(b), .statuses = statuses};
    return checked_eliminate(context, begin(context), asked);
}

assay_status assay_gf2_inverse(assay_context *context, assay_gf2_matrix x, assay_status *statuses,
                               assay_gf2_matrix a, int64_t count)
{
    const request asked = {WANT_INVERSE, count, view_of(x), view_of(a), .statuses = statuses};
    return checked_eliminate(context, begin(context), asked);
}

assay_status assay_gf2_nullspace(assay_context *context, assay_gf2_matrix n, int64_t *nullities,
                                 assay_gf2_matrix a, int64_t count)
{
    const request asked = {WANT_NULLSPACE, count, view_of(n), view_of(a), .nullities = nullities};
    return checked_eliminate(context, begin(context), asked);
}
