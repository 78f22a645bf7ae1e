/* The algorithms that every method shares. Their arguments have been checked. */
#pragma once

#include "field/kernels.h"

static inline place algebra_place(const algebra *with)
{
    return with->kernels->device->where;
}

static inline void algebra_gather(const algebra *with, gather job)
{
    if (!failed(with->context) && !matrix_is_empty(job.to) && gather_row_count(&job) > 0) {
        with->kernels->device->gather(with->context, with->field, &job);
    }
}

static inline void algebra_transpose(const algebra *with, matrix to, matrix from,
                                     const int32_t *rows)
{
    if (!failed(with->context) && !matrix_is_empty(to)) {
        with->kernels->device->transpose(with->context, with->field, to, from, rows);
    }
}

/* Any dimension may be 0. */
void algebra_multiply(const algebra *with, product job);

void algebra_eliminate(const algebra *with, const elimination *job);
