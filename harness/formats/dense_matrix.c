#include "formats/dense_matrix.h"

#include "support/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_BYTES = 8, WORD_BITS = 64 };

static const double gibibyte = 1 << 30;

bool dense_matrix_create(dense_matrix *out, int64_t rows, int64_t cols, int bits, failure *why)
{
    *out = (dense_matrix){.bits = bits};
    if (rows < 0 || cols < 0) {
        fail(why, EXIT_BAD_INPUT, "a matrix cannot be %" PRId64 " x %" PRId64, rows, cols);
        return false;
    }
    const int64_t per_word = WORD_BITS / bits;
    const int64_t words = cols / per_word + (cols % per_word != 0);
    /* An empty side counts as one, which bounds the other side too: callers loop over it. */
    const double bytes = fmax((double)rows, 1) * fmax((double)words, 1) * WORD_BYTES;
    if (bytes <= memory_total()) {
        out->data = calloc(rows && words ? (size_t)(rows * words) : 1, WORD_BYTES);
    }
    if (!out->data) {
        fail(why, EXIT_MACHINE_LACKS,
             "a %" PRId64 " x %" PRId64 " matrix needs %.3g GiB, more memory than is available",
             rows, cols, bytes / gibibyte);
        return false;
    }
    out->rows = rows;
    out->cols = cols;
    out->stride = words * WORD_BYTES;
    return true;
}

bool dense_matrix_extend(dense_matrix *matrix, int64_t rows, failure *why)
{
    dense_matrix larger;
    if (!dense_matrix_create(&larger, rows, matrix->cols, matrix->bits, why)) {
        return false;
    }
    memcpy(larger.data, matrix->data, (size_t)(matrix->rows * matrix->stride));
    free(matrix->data);
    *matrix = larger;
    return true;
}
