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

/* Indices in the workspace, on the host. NULL once the context has failed. */
int32_t *new_indices(const algebra *with, int64_t count);

/* The same bytes where the method runs: a copy in the workspace, unless that is the host. */
const void *share(const algebra *with, const void *data, int64_t bytes);
const int32_t *share_indices(const algebra *with, const int32_t *indices, int64_t count);

/* Waits for the device. */
bool is_zero(const algebra *with, matrix m);
