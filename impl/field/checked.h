/* The public calls of both fields: check the arguments, then run the algorithm in a call's frame.
 * `f` is NULL if the field could not be made, and the context then says why. */
#pragma once

#include "field/kernels.h"

/* A public view of either field, as the caller gave it. */
typedef struct {
    void *data;
    int64_t rows, cols, stride;
} view;

/* What is absent is left zero. */
typedef struct {
    goal goal;
    int64_t count;
    view out, a, b;
    int64_t *ranks, *nullities, *pivots, *rows;
    assay_status *statuses;
} request;

assay_status checked_multiply(assay_context *context, const field *f, view c, view a, view b,
                              unsigned options);
assay_status checked_transpose(assay_context *context, const field *f, view t, view a);
assay_status checked_eliminate(assay_context *context, const field *f, request asked);
