#include "formats/dense_matrix.h"

#include "support/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* The library reads GF(2) rows in words of this size. */
enum { FIELD_WORD_BITS = 64 };

static const double gibibyte = 1 << 30;

static void fail_too_large(const dense_matrix *matrix, double bytes, failure *why)
{
    char *times = format_text("%" PRId64 " x ", matrix->batch);
    fail(why, EXIT_MACHINE_LACKS,
         "a %s%" PRId64 " x %" PRId64 " %s needs %.3g GiB, more memory than is available",
         matrix->is_batch ? times : "", matrix->rows, matrix->cols,
         matrix->is_batch ? "batch" : "matrix", bytes / gibibyte);
    free(times);
}

bool dense_matrix_allocate(dense_matrix *matrix, failure *why)
{
    const int word_bits = is_real(matrix->bits) ? matrix->bits : FIELD_WORD_BITS;
    const int word_bytes = word_bits / 8;
    const int64_t per_word = word_bits / matrix->bits;
    const int64_t words = matrix->cols / per_word + (matrix->cols % per_word != 0);
    /* An empty side counts as one, which bounds the other sides too: callers loop over them. */
    const double bytes = fmax((double)matrix->batch, 1) * fmax((double)matrix->rows, 1) *
                         fmax((double)words, 1) * word_bytes;
    matrix->data = bytes <= memory_total() ? calloc((size_t)bytes, 1) : NULL;
    if (!matrix->data) {
        fail_too_large(matrix, bytes, why);
        return false;
    }
    matrix->stride = words * word_bytes;
    return true;
}

bool dense_matrix_create(dense_matrix *out, int64_t rows, int64_t cols, int bits, failure *why)
{
    *out = (dense_matrix){.batch = 1, .rows = rows, .cols = cols, .bits = bits};
    return dense_matrix_allocate(out, why);
}

bool dense_matrix_create_array(dense_matrix *out, const int64_t *shape, int dimensions, int bits,
                               failure *why)
{
    const bool is_list = dimensions == 1;
    const int leading = is_list ? 0 : dimensions - 2;
    *out = (dense_matrix){.batch = 1,
                          .rows = shape[leading],
                          .cols = is_list ? 1 : shape[leading + 1],
                          .bits = bits,
                          .is_batch = leading > 0,
                          .is_list = is_list,
                          .leading.dimensions = leading};
    for (int i = 0; i < leading; i++) {
        out->leading.sizes[i] = shape[i];
        if (__builtin_mul_overflow(out->batch, shape[i], &out->batch)) {
            out->batch = INT64_MAX;
        }
    }
    return dense_matrix_allocate(out, why);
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

dense_matrix dense_matrix_of(const assay_array *array, int64_t batch)
{
    return (dense_matrix){.data = array->data,
                          .batch = batch,
                          .rows = batch ? array->rows / batch : 0,
                          .cols = array->cols,
                          .stride = array->stride,
                          .bits = array->bits,
                          .is_batch = batch != 1};
}

void dense_matrix_copy(const dense_matrix *to, const dense_matrix *from)
{
    const int64_t whole_bytes = to->bits == from->bits ? to->cols * to->bits / 8 : 0;
    for (int64_t row = 0; row < dense_matrix_height(to) && to->cols > 0; row++) {
        memcpy(to->data + row * to->stride, from->data + row * from->stride, (size_t)whole_bytes);
        for (int64_t col = whole_bytes * 8 / to->bits; col < to->cols; col++) {
            dense_matrix_put(to, row, col, dense_matrix_get(from, row, col));
        }
    }
}
