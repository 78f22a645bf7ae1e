/* A case's matrix as the references scale it, and the unit and bound of errors on that scale. */
#pragma once

#include "problems/tridiag_eig/eig.h"
#include "reference/tridiag.h"

#include <float.h>
#include <math.h>

/* Bisection's backward error is about one unit, whatever the size. */
static const double BOUND = 4;

static inline double unit_of(ref_tridiag t, assay_type type)
{
    return fmax((type == ASSAY_TYPE_F32 ? FLT_EPSILON : DBL_EPSILON) * t.norm, 2 * DBL_MIN);
}

static inline ref_tridiag matrix_of(const assay_array *inputs, int64_t index)
{
    const assay_array *d = &inputs[EIG_DIAGONAL];
    return ref_tridiag_scaled(eig_row(d, index), eig_row(&inputs[EIG_OFF_DIAGONAL], index), d->bits,
                              d->cols);
}
