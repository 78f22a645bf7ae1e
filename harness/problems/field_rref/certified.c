/* A reduced form R with pivot columns P is that of A if A = A[:, P]·R, which puts A's rows in R's
 * span, and if some square A[S, P] has an inverse, which makes that span no larger than A's.
 * Freivalds' test shows both. */
#include "problems/field_rref/certified.h"

#include "support/memory.h"

#include <omp.h>

/* Any will do, since the library cannot know the probes. */
enum { PROBE_KEY = 1 };

/* Kept for the life of the thread, since a batch makes many small calls. NULL without memory. */
static assay_context *context_for(ref_field field)
{
    static _Thread_local assay_context *context;
    static _Thread_local unsigned polynomial;
    if (!context && !(context = assay_context_create())) {
        return NULL;
    }
    assay_context_set_threads(context, omp_in_parallel() ? 1 : 0);
    if (field.bits == 8 && polynomial != field.polynomial) {
        assay_gf256_set_polynomial(context, polynomial = field.polynomial);
    }
    return context;
}

static assay_gf2_matrix bits(ref_matrix m)
{
    return (assay_gf2_matrix){(void *)m.data, m.rows, m.cols, m.stride / 8};
}

static assay_gf256_matrix bytes(ref_matrix m)
{
    return (assay_gf256_matrix){m.data, m.rows, m.cols, m.stride};
}

static bool is_product(ref_matrix c, ref_matrix a, ref_matrix b, uint64_t key)
{
    return field_certify((ref_product){.a = a, .b = b}, c, key).count == 0;
}

bool certified_multiply(ref_matrix c, ref_matrix a, ref_matrix b, uint64_t key)
{
    assay_context *context = context_for(c.field);
    return context &&
           (c.field.bits == 1
                ? assay_gf2_mul(context, bits(c), bits(a), bits(b), 0)
                : assay_gf256_mul(context, bytes(c), bytes(a), bytes(b), 0)) == ASSAY_OK &&
           is_product(c, a, b, key);
}

/* Neighbouring columns are copied together. */
static ref_matrix columns_of(ref_matrix m, const int64_t *cols, int64_t count)
{
    const ref_matrix chosen = ref_zeros(m.field, m.rows, count);
#pragma omp parallel for if (m.rows * count > REF_PARALLEL_MIN)
    for (int64_t row = 0; row < m.rows; row++) {
        for (int64_t first = 0, end = 1; first < count; end++) {
            if (end == count || cols[end] != cols[end - 1] + 1) {
                ref_copy_entries(chosen, row, first, m, row, cols[first], end - first);
                first = end;
            }
        }
    }
    return chosen;
}

/* Also finds the pivots. */
static bool is_reduced(ref_matrix form, int64_t *pivots, ref_matrix identity)
{
    for (int64_t i = 0; i < form.rows; i++) {
        pivots[i] = ref_leading_column(form, i, 0);
        if (pivots[i] == form.cols || (i > 0 && pivots[i] <= pivots[i - 1])) {
            return false;
        }
    }
    AUTO_MATRIX const ref_matrix at_pivots = columns_of(form, pivots, form.rows);
    return ref_compare(identity, at_pivots).count == 0;
}

static bool are_independent(ref_matrix m, const int64_t *rows, ref_matrix identity)
{
    AUTO_MATRIX const ref_matrix square = ref_zeros(m.field, m.cols, m.cols);
    AUTO_MATRIX const ref_matrix inverse = ref_zeros(m.field, m.cols, m.cols);
    for (int64_t i = 0; i < m.cols && rows[i] >= 0 && rows[i] < m.rows; i++) {
        ref_copy_entries(square, i, 0, m, rows[i], 0, m.cols);
    }
    assay_context *context = context_for(m.field);
    return context &&
           (m.field.bits == 1 ? assay_gf2_inverse(context, bits(inverse), NULL, bits(square), 1)
                              : assay_gf256_inverse(context, bytes(inverse), NULL, bytes(square),
                                                    1)) == ASSAY_OK &&
           is_product(identity, square, inverse, PROBE_KEY);
}

bool certify_reduced(ref_matrix a, ref_matrix reduced, int64_t rank, const int64_t *rows)
{
    if (rank < 0 || rank > a.rows || rank > a.cols) {
        return false;
    }
    const ref_matrix form = ref_rows(reduced, 0, rank);
    AUTO_MATRIX const ref_matrix identity = ref_zeros(a.field, rank, rank);
    ref_set_diagonal(identity, 0);
    AUTO_FREE int64_t *pivots = allocate((size_t)rank, sizeof *pivots);
    bool proved = is_reduced(form, pivots, identity);
    if (proved) {
        AUTO_MATRIX const ref_matrix factor = columns_of(a, pivots, rank);
        proved = is_product(a, factor, form, PROBE_KEY) && are_independent(factor, rows, identity);
    }
    return proved;
}

int64_t certified_reduce(ref_matrix m)
{
    AUTO_MATRIX const ref_matrix reduced = ref_zeros(m.field, m.rows, m.cols);
    AUTO_FREE int64_t *rows = allocate((size_t)m.rows, sizeof *rows);
    int64_t rank = 0;
    assay_context *context = context_for(m.field);
    if (context &&
        (m.field.bits == 1 ? assay_gf2_rref(context, bits(reduced), &rank, NULL, rows, bits(m), 1)
                           : assay_gf256_rref(context, bytes(reduced), &rank, NULL, rows, bytes(m),
                                              1)) == ASSAY_OK &&
        certify_reduced(m, reduced, rank, rows)) {
        ref_clear(m);
        ref_copy(m, 0, ref_rows(reduced, 0, rank));
    } else {
        rank = ref_plain_reduce(m);
    }
    return rank;
}
