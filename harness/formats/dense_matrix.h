/* A matrix in memory, or a batch of them, with entries of any of the four types. Entries go in and
 * out as doubles, so that no format knows how they are packed. Indices count from 0. */
#pragma once

#include "support/failure.h"

#include <assay/plugin.h>

/* Of an array in a file: a matrix has the last two, and the others make a batch. */
enum { MAX_DIMENSIONS = 8 };

/* The leading dimensions of an array, which a result keeps when it is saved as .npy. */
typedef struct {
    int dimensions;
    int64_t sizes[MAX_DIMENSIONS - 2];
} batch_shape;

/* Row-major, with a batch's matrices one under another. Over GF(2) the lowest bit comes first. */
typedef struct {
    uint8_t *data;
    int64_t batch, rows, cols; /* `rows` is of one matrix */
    int64_t stride;            /* bytes */
    int bits;                  /* of an entry: 1 for GF(2), 8 for GF(256), 32 or 64 for reals */
    bool is_batch;             /* has three or more dimensions in a file, even if `batch` is 1 */
    bool is_list;              /* its one column is no dimension in a file */
    bool is_integer;           /* its 64-bit entries are int64_t; such a matrix is only written */
    batch_shape leading;       /* if it has any dimensions, they replace the first one in a file */
    unsigned polynomial;       /* of GF(256), where the file names one; otherwise 0 */
} dense_matrix;

static inline bool is_real(int bits)
{
    return bits > 8;
}

/* Gives zeros, to be released with free(), and a stride to a matrix that has its sizes and bits.
 * A size that memory cannot hold is EXIT_MACHINE_LACKS, and leaves `data` NULL. */
bool dense_matrix_allocate(dense_matrix *matrix, failure *why);

/* The same for a single matrix. */
bool dense_matrix_create(dense_matrix *out, int64_t rows, int64_t cols, int bits, failure *why);

/* The same for an array of NumPy's shape. One dimension is a column. */
bool dense_matrix_create_array(dense_matrix *out, const int64_t *shape, int dimensions, int bits,
                               failure *why);

/* Adds zero rows to a single matrix until there are `rows`. A failure leaves it as it was. */
bool dense_matrix_extend(dense_matrix *matrix, int64_t rows, failure *why);

/* A view of an array that holds `batch` matrices, one under another. */
dense_matrix dense_matrix_of(const assay_array *array, int64_t batch);

/* Fills `to` from the top left of `from`, which has at least as many rows in all and columns.
 * Doubles are rounded if `to` holds floats. */
void dense_matrix_copy(const dense_matrix *to, const dense_matrix *from);

static inline int64_t dense_matrix_height(const dense_matrix *matrix)
{
    return matrix->batch * matrix->rows;
}

static inline assay_shape dense_matrix_shape(const dense_matrix *matrix)
{
    return (assay_shape){true, matrix->batch, matrix->rows, matrix->cols};
}

/* A view of some rows as a single matrix. */
static inline dense_matrix dense_matrix_part(const dense_matrix *matrix, int64_t first,
                                             int64_t rows)
{
    return (dense_matrix){matrix->data + first * matrix->stride,
                          1,
                          rows,
                          matrix->cols,
                          matrix->stride,
                          .bits = matrix->bits};
}

/* `row` runs through the whole batch. */
static inline double dense_matrix_get(const dense_matrix *matrix, int64_t row, int64_t col)
{
    const void *entries = matrix->data + row * matrix->stride;
    switch (matrix->bits) {
    case 1:
        return (((const uint8_t *)entries)[col >> 3] >> (col & 7)) & 1;
    case 8:
        return ((const uint8_t *)entries)[col];
    case 32:
        return ((const float *)entries)[col];
    default:
        return matrix->is_integer ? (double)((const int64_t *)entries)[col]
                                  : ((const double *)entries)[col];
    }
}

/* Over a finite field, `value` must be one of its elements. */
static inline void dense_matrix_put(const dense_matrix *matrix, int64_t row, int64_t col,
                                    double value)
{
    void *entries = matrix->data + row * matrix->stride;
    switch (matrix->bits) {
    case 1: {
        uint8_t *byte = (uint8_t *)entries + (col >> 3);
        *byte = (uint8_t)((*byte & ~(1 << (col & 7))) | (int)value << (col & 7));
        break;
    }
    case 8:
        ((uint8_t *)entries)[col] = (uint8_t)value;
        break;
    case 32:
        ((float *)entries)[col] = (float)value;
        break;
    default:
        ((double *)entries)[col] = value;
    }
}
