/* NumPy's .npy. One dimension is a column, two are a matrix, and more are a batch. */
#include "formats/formats.h"
#include "formats/npy_array.h"
#include "support/memory.h"

#include <inttypes.h>

enum { BATCH, ROWS, COLS };

/* How the matrix would be saved. GF(2) takes a byte an entry. */
static npy_header header_of(const dense_matrix *matrix)
{
    npy_header header = {
        .kind = type_kind(matrix->type),
        .item_bytes = (assay_type_bits(matrix->type) + 7) / 8,
    };
    const int64_t sizes[] = {matrix->batch, matrix->rows, matrix->cols};
    header.dimensions = matrix->leading.dimensions;
    memcpy(header.shape, matrix->leading.sizes, sizeof matrix->leading.sizes);
    const int first = (matrix->is_batch ? BATCH : ROWS) + (header.dimensions > 0);
    for (int i = first; i <= (matrix->is_list ? ROWS : COLS); i++) {
        header.shape[header.dimensions++] = sizes[i];
    }
    return header;
}

/* Whether the file's rows are the matrix's, byte for byte. */
static bool is_native(const npy_header *found, const dense_matrix *matrix)
{
    const npy_header own = header_of(matrix);
    return matrix->type != ASSAY_TYPE_BIT && !found->fortran_order && found->kind == own.kind &&
           found->item_bytes == own.item_bytes && found->big_endian == own.big_endian;
}

/* The index, which is in C order, is given as NumPy would take it. */
static bool fail_at_entry(const npy_array *array, int64_t index, failure *why)
{
    AUTO_FREE char *place = allocate(1, 1);
    int64_t step = array->length;
    for (int i = 0; i < array->header.dimensions; i++) {
        const int64_t size = array->header.shape[i];
        step /= size;
        place = extend_text(place, "%s%" PRId64, i ? ", " : "", index / step % size);
    }
    return fail_at(why, "at [%s]", place);
}

static bool convert_row(const dense_matrix *out, struct long_integers *exact, int64_t row,
                        const npy_array *array, failure *why)
{
    const int64_t first = npy_array_offset(array, row * out->cols);
    const int64_t step = array->header.fortran_order ? dense_matrix_height(out) : 1;
    for (int64_t col = 0; col < out->cols; col++) {
        if (!npy_array_store(out, exact, row, col, array, first + col * step, why)) {
            return fail_at_entry(array, row * out->cols + col, why);
        }
    }
    return true;
}

bool npy_read(dense_matrix *out, text_file *file, assay_type type, failure *why)
{
    npy_array array;
    file->line_number = NO_LINE;
    if (!npy_array_open(&array, file, why) ||
        !dense_matrix_create_array(out, array.header.shape, array.header.dimensions, type, why)) {
        return false;
    }
    if (is_native(&array.header, out)) {
        dense_matrix saved = *out;
        saved.data = (uint8_t *)file->unread;
        saved.stride = out->cols * array.header.item_bytes;
        dense_matrix_copy(out, &saved);
        return true;
    }
    for (int64_t row = 0; row < dense_matrix_height(out) && out->cols > 0; row++) {
        if (!convert_row(out, file->exact, row, &array, why)) {
            return false;
        }
    }
    return true;
}

bool npy_write(FILE *stream, const dense_matrix *matrix)
{
    const npy_header header = header_of(matrix);
    npy_header_write(stream, &header);
    for (int64_t row = 0; row < dense_matrix_height(matrix) && matrix->cols > 0; row++) {
        if (matrix->type == ASSAY_TYPE_BIT) {
            for (int64_t col = 0; col < matrix->cols; col++) {
                putc_unlocked((int)dense_matrix_get(matrix, row, col), stream);
            }
        } else {
            fwrite_unlocked(matrix->data + row * matrix->stride, (size_t)header.item_bytes,
                            (size_t)matrix->cols, stream);
        }
    }
    return !ferror(stream);
}
