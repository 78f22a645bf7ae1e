#include "formats/dense_matrix.h"

#include "support/memory.h"
#include "support/memory_limit.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* The library reads GF(2) rows in words of this size. */
enum { FIELD_WORD_BITS = 64 };

static const double gibibyte = 1 << 30;

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "a short integer is a long one's first bytes");

static void fail_too_large(const dense_matrix *matrix, double bytes, failure *why)
{
    AUTO_FREE char *times = format_text("%" PRId64 " x ", matrix->batch);
    fail(why, EXIT_MACHINE_LACKS,
         "a %s%" PRId64 " x %" PRId64 " %s needs %.3g GiB, more memory than is available",
         matrix->is_batch ? times : "", matrix->rows, matrix->cols,
         matrix->is_batch ? "batch" : "matrix", bytes / gibibyte);
}

bool dense_matrix_allocate(dense_matrix *matrix, failure *why)
{
    const int bits = assay_type_bits(matrix->type);
    const int word_bits = is_field(matrix->type) ? FIELD_WORD_BITS : bits;
    const int word_bytes = word_bits / 8;
    const int64_t per_word = word_bits / bits;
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

bool dense_matrix_create(dense_matrix *out, int64_t rows, int64_t cols, assay_type type,
                         failure *why)
{
    *out = (dense_matrix){.batch = 1, .rows = rows, .cols = cols, .type = type};
    return dense_matrix_allocate(out, why);
}

bool dense_matrix_create_array(dense_matrix *out, const int64_t *shape, int dimensions,
                               assay_type type, failure *why)
{
    const bool is_list = dimensions == 1;
    const int leading = is_list ? 0 : dimensions - 2;
    *out = (dense_matrix){.batch = 1,
                          .rows = shape[leading],
                          .cols = is_list ? 1 : shape[leading + 1],
                          .type = type,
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

void dense_matrices_free(dense_matrix *matrices, int count)
{
    for (int i = 0; i < count; i++) {
        free(matrices[i].data);
    }
}

bool dense_matrix_extend(dense_matrix *matrix, int64_t rows, failure *why)
{
    dense_matrix larger;
    if (!dense_matrix_create(&larger, rows, matrix->cols, matrix->type, why)) {
        return false;
    }
    memcpy(larger.data, matrix->data, (size_t)(matrix->rows * matrix->stride));
    free(matrix->data);
    *matrix = larger;
    return true;
}

dense_matrix dense_matrix_of(const assay_array *array)
{
    const assay_type type = array_type(array);
    const int bits = assay_type_bits(type);
    const int64_t batch = array->dimensions == 3 ? array->shape[0] : 1;
    const dense_matrix view = {.data = array->data,
                               .batch = batch,
                               .rows = batch ? array->rows / batch : array->shape[1],
                               .cols = (array->cols * array->bits + bits - 1) / bits,
                               .stride = array->stride,
                               .type = type,
                               .is_batch = array->dimensions == 3};
    return array->dimensions == 1 ? dense_matrix_as_list(view) : view;
}

dense_matrix dense_matrix_as_list(dense_matrix matrix)
{
    if (dense_matrix_height(&matrix) == 1 && matrix.type != ASSAY_TYPE_BIT) {
        matrix.rows = matrix.cols;
        matrix.cols = 1;
        matrix.stride = assay_type_bits(matrix.type) / 8;
    }
    matrix.is_list = matrix.cols == 1;
    return matrix;
}

uint64_t dense_matrix_integer(const dense_matrix *matrix, int64_t row, int64_t col)
{
    const int bits = assay_type_bits(matrix->type);
    const uint64_t sign = (uint64_t)(type_kind(matrix->type) == 'i') << (bits - 1);
    uint64_t entry = 0;
    memcpy(&entry, matrix->data + row * matrix->stride + col * bits / 8, (size_t)bits / 8);
    return (entry ^ sign) - sign;
}

void dense_matrix_copy(const dense_matrix *to, const dense_matrix *from)
{
    const int bits = assay_type_bits(to->type);
    const int64_t whole_bytes = to->type == from->type ? to->cols * bits / 8 : 0;
    for (int64_t row = 0; row < dense_matrix_height(to) && to->cols > 0; row++) {
        memcpy(to->data + row * to->stride, from->data + row * from->stride, (size_t)whole_bytes);
        for (int64_t col = whole_bytes * 8 / bits; col < to->cols; col++) {
            dense_matrix_put(to, row, col, dense_matrix_get(from, row, col));
        }
    }
}
