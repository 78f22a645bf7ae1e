/* Counts of eigenvalues, at shifts or at the ends of an interval. One that lies within the bound of
 * a shift may be counted on either side of it. A matrix that is not finite must get -1. */
#include "problems/common/batch.h"
#include "problems/tridiag_eig/unit.h"
#include "reference/real.h"
#include "support/memory.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    const assay_array *before, *after;
    double ends[2];
} claims;

/* The position of the first wrong one, or `count`. */
static int64_t first_wrong_count(ref_tridiag t, assay_type type, const double *shifts,
                                 const int64_t *claimed, int64_t count)
{
    const double distance = BOUND * unit_of(t, type);
    AUTO_FREE double *around = allocate(2 * (size_t)count, sizeof *around);
    AUTO_FREE int64_t *below = allocate(2 * (size_t)count, sizeof *below);
    for (int64_t i = 0; i < 2 * count; i++) {
        around[i] = ldexp(shifts[i / 2], -t.exponent) + (i % 2 ? distance : -distance);
        below[i] = -1;
    }
    if (t.finite) {
        ref_count_below(below, t, around, 2 * count);
    }
    int64_t i = 0;
    while (i < count && below[2 * i] <= claimed[i] && claimed[i] <= below[2 * i + 1]) {
        i++;
    }
    return i;
}

static bool is_right_range(ref_tridiag t, assay_type type, const double ends[2], int64_t first,
                           int64_t count)
{
    if (!t.finite) {
        return first == -1 && count == -1;
    }
    return first <= t.n && count >= 0 && count <= t.n &&
           first_wrong_count(t, type, ends, (const int64_t[]){first, first + count}, 2) == 2;
}

bool eig_check_range(const void *diagonal, const void *off_diagonal, assay_type type, int64_t n,
                     const double ends[2], int64_t first, int64_t count)
{
    const ref_tridiag t = ref_tridiag_scaled(diagonal, off_diagonal, assay_type_bits(type), n);
    const bool right = is_right_range(t, type, ends, first, count);
    ref_tridiag_free(t);
    return right;
}

/* The entries after the interval's values must be NaN. */
static bool is_padded(const claims *c, int64_t index, int64_t present)
{
    const assay_array *values = &c->after[EIG_VALUES];
    int64_t i = present > 0 ? present : 0;
    while (i < values->cols && isnan(ref_real(eig_row(values, index), values->bits, i))) {
        i++;
    }
    return i >= values->cols;
}

static bool judge_matrix(const claims *c, int64_t index, char *note)
{
    const assay_array *shifts = &c->before[EIG_SHIFTS];
    const assay_type type = c->before[EIG_DIAGONAL].type;
    const int64_t *counts = eig_row(&c->after[EIG_COUNTS], index);
    const ref_tridiag t = matrix_of(c->before, index);
    const int64_t wrong = first_wrong_count(t, type, shifts->data, counts, shifts->cols);
    *note = '\0';
    if (wrong < shifts->cols) {
        snprintf(note, ASSAY_NOTE_SIZE, "counts[%" PRId64 "][%" PRId64 "] cannot be %" PRId64,
                 index, wrong, counts[wrong]);
    } else if (!shifts->use && !is_right_range(t, type, c->ends, counts[0], counts[1])) {
        snprintf(note, ASSAY_NOTE_SIZE,
                 "range[%" PRId64 "] cannot be %" PRId64 " values from index %" PRId64, index,
                 counts[1], counts[0]);
    } else if (!shifts->use && !is_padded(c, index, counts[1])) {
        snprintf(note, ASSAY_NOTE_SIZE, "values[%" PRId64 "]: expected NaN after the interval's",
                 index);
    }
    ref_tridiag_free(t);
    return !*note;
}

static bool is_right(int64_t index, void *shared)
{
    char note[ASSAY_NOTE_SIZE];
    return judge_matrix(shared, index, note);
}

bool eig_check_counts(const assay_case *test_case, const assay_array *before,
                      const assay_array *after, char *note)
{
    claims c = {
        before,
        after,
        {assay_case_value(test_case, "low").real, assay_case_value(test_case, "high").real}};
    const int64_t batch = before[EIG_DIAGONAL].rows;
    const int64_t wrong = batch_visit(batch, is_right, &c);
    return wrong == batch || judge_matrix(&c, wrong, note);
}
