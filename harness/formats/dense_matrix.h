/* A matrix in memory, or a batch of them, with entries of any type. Entries go in and
 * out as doubles, so that no format knows how they are packed. Indices count from 0. */
#pragma once

#include "formats/element_type.h"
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
    assay_type type;
    bool is_batch;       /* has three or more dimensions in a file, even if `batch` is 1 */
    bool is_list;        /* its one column is no dimension in a file */
    batch_shape leading; /* if it has any dimensions, they replace the first one in a file */
    unsigned polynomial; /* of GF(256), where the file names one; otherwise 0 */
} dense_matrix;

/* Gives zeros, to be released with free(), and a stride to a matrix that has its sizes and type.
 * A size that memory cannot hold is EXIT_MACHINE_LACKS, and leaves `data` NULL. */
bool dense_matrix_allocate(dense_matrix *matrix, failure *why);

/* The same for a single matrix. */
bool dense_matrix_create(dense_matrix *out, int64_t rows, int64_t cols, assay_type type,
                         failure *why);

/* The same for an array of NumPy's shape. One dimension is a column. */
bool dense_matrix_create_array(dense_matrix *out, const int64_t *shape, int dimensions,
                               assay_type type, failure *why);

void dense_matrices_free(dense_matrix *matrices, int count);

/* Adds zero rows to a single matrix until there are `rows`. A failure leaves it as it was. */
bool dense_matrix_extend(dense_matrix *matrix, int64_t rows, failure *why);

/* A view of an array in its natural shape. */
dense_matrix dense_matrix_of(const assay_array *array);

/* A view of a single row as a column, unless it is of bits. Any other matrix stays as it is. */
dense_matrix dense_matrix_as_list(dense_matrix matrix);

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
                          .type = matrix->type};
}

/* Of a matrix of integers of 8 bits or more. A signed one is extended by its sign. */
uint64_t dense_matrix_integer(const dense_matrix *matrix, int64_t row, int64_t col);

/* `row` runs through the whole batch. */
static inline double dense_matrix_get(const dense_matrix *matrix, int64_t row, int64_t col)
{
    const void *entries = matrix->data + row * matrix->stride;
    switch (matrix->type) {
    case ASSAY_TYPE_BIT:
        return (((const uint8_t *)entries)[col >> 3] >> (col & 7)) & 1;
    case ASSAY_TYPE_U8:
        return ((const uint8_t *)entries)[col];
    case ASSAY_TYPE_F32:
        return ((const float *)entries)[col];
    case ASSAY_TYPE_F64:
        return ((const double *)entries)[col];
    case ASSAY_TYPE_U64:
        return (double)dense_matrix_integer(matrix, row, col);
    default:
        return (double)(int64_t)dense_matrix_integer(matrix, row, col);
    }
}

/* `value` must be one that entry_check accepts. */
static inline void dense_matrix_put(const dense_matrix *matrix, int64_t row, int64_t col,
                                    double value)
{
    void *entries = matrix->data + row * matrix->stride;
    switch (matrix->type) {
    case ASSAY_TYPE_BIT: {
        uint8_t *byte = (uint8_t *)entries + (col >> 3);
        *byte = (uint8_t)((*byte & ~(1 << (col & 7))) | (int)value << (col & 7));
        break;
    }
    case ASSAY_TYPE_U8:
        ((uint8_t *)entries)[col] = (uint8_t)value;
        break;
    case ASSAY_TYPE_F32:
        ((float *)entries)[col] = (float)value;
        break;
    case ASSAY_TYPE_F64:
        ((double *)entries)[col] = value;
        break;
    default: {
        const size_t bytes = (size_t)assay_type_bits(matrix->type) / 8;
        memcpy((uint8_t *)entries + (size_t)col * bytes, &(int64_t){(int64_t)value}, bytes);
    }
    }
}
