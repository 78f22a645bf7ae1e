/* An array as the library can take it: a batch of matrices, with no gaps within a row. */
#pragma once

#include "array.h"

/* What a call can take without a copy. Each admits all that those before it do. */
typedef enum {
    DENSE,        /* no gaps at all */
    STACKED,      /* gaps between rows, with each matrix right under the one before */
    STRIDED,      /* any stride between matrices, 0 included */
    TRANSPOSABLE, /* columns in place of rows */
} layout;

typedef struct {
    uint8_t *data;
    int64_t item_bytes;
    int64_t count, rows, cols;
    int64_t stride, row_stride; /* in bytes; the stride of a single matrix is 0 */
    bool transposed;            /* the fields above describe the array's transpose */
    bool packed;                /* the columns are bits, in words of 64 */
    PyObject *owner;
} view;

/* Converters for PyArg_ParseTuple. The first gives a `const view *`. The second gives only the
 * address, which is NULL for None. */
int to_view(PyObject *object, void *result);
int to_address(PyObject *object, void *result);

static inline bool view_is_stacked(const view *v)
{
    return v->count <= 1 || v->stride == v->rows * v->row_stride;
}

static inline uint8_t *view_matrix(const view *v, int64_t index)
{
    return v->stride ? v->data + index * v->stride : v->data;
}
