/* One attempt at one determinant, on a padded copy. */
#pragma once

#include "det/cpu_vector.h"

typedef struct {
    int64_t n, pitch;
    real *entries;    /* `pitch` lines of `pitch` entries, aligned for vectors */
    real **rows;      /* the baseline's */
    int *by_row;      /* n: the lines' exponents while they are scaled, and then the pivot rows */
    const real *next; /* the matrix to prefetch, or NULL */
    int threads;
    wide_real det;
    real least_pivot; /* in magnitude */
    bool uneven_rows; /* as the first attempt finds them */
} elimination;

/* Whole cache lines, and an odd number of them so that the lines do not share a few cache sets. */
static int64_t pitch_for(int64_t n)
{
    return (divide_up(n, LINE) | 1) * LINE;
}

static void copy_equilibrated(elimination *e, const real *from, int64_t row_stride, scaling how,
                              int64_t row_step, int64_t col_step)
{
    const line_steps in = steps_for(how, row_stride, 1);
    const line_steps out = steps_for(how, row_step, col_step);
    memset(e->entries, 0, (size_t)(e->pitch * e->pitch) * sizeof(real));
    for (int64_t i = 0; i < e->n; i++) {
        e->by_row[i] = largest_exponent(from + i * in.across, TYPE, e->n, in.along, NULL);
        e->det.exponent += e->by_row[i];
    }
    for (int64_t j = 0; j < e->n; j++) {
        e->det.exponent += scale_cross_line(e->entries + j * out.along, out.across,
                                            from + j * in.along, in.across, TYPE, e->n, e->by_row);
    }
}

/* Returns the pivot's inverse, or 0 for a column so small that it may as well be clear already. */
ALWAYS_INLINE real take_pivot(elimination *e, real pivot, bool swapped)
{
    const real size = (real)fabs((double)pivot);
    e->det = wide_times(e->det, swapped ? -pivot : pivot);
    e->least_pivot = size < e->least_pivot ? size : e->least_pivot;
    return size < LEAST_NORMAL ? 0 : 1 / pivot;
}
