/* Entry access, so that no format knows how a matrix is packed. Indices count from 0. */
#pragma once

#include "formats/matrix_file.h"

static inline uint8_t dense_matrix_get(const dense_matrix *matrix, int64_t row, int64_t col)
{
    const uint8_t *bytes = matrix->data + row * matrix->stride;
    return (uint8_t)(matrix->bits == 8 ? bytes[col] : (bytes[col >> 3] >> (col & 7)) & 1);
}

/* Sets an entry that is still zero. */
static inline void dense_matrix_put(dense_matrix *matrix, int64_t row, int64_t col, uint8_t value)
{
    uint8_t *bytes = matrix->data + row * matrix->stride;
    if (matrix->bits == 8) {
        bytes[col] = value;
    } else {
        bytes[col >> 3] |= (uint8_t)(value << (col & 7));
    }
}

/* Adds zero rows until there are `rows`. A failure leaves the matrix as it was. */
bool dense_matrix_extend(dense_matrix *matrix, int64_t rows, failure *why);
