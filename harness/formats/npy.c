/* NumPy's .npy. One dimension is a column, two are a matrix, and three are a batch. */
#include "formats/entry.h"
#include "formats/formats.h"
#include "formats/npy_header.h"

#include <inttypes.h>
#include <math.h>

enum { BATCH, ROWS, COLS };

static const bool host_is_big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;

static double from_half(uint64_t bits)
{
    enum { FRACTION_BITS = 10, BIAS = 15, NOT_FINITE = 31, SIGN_BIT = 15 };
    const int exponent = (int)(bits >> FRACTION_BITS) & NOT_FINITE;
    const int fraction = (int)bits & ((1 << FRACTION_BITS) - 1);
    double size = fraction ? NAN : INFINITY;
    if (exponent != NOT_FINITE) {
        size = exponent ? ldexp(fraction + (1 << FRACTION_BITS), exponent - BIAS - FRACTION_BITS)
                        : ldexp(fraction, 1 - BIAS - FRACTION_BITS);
    }
    return bits >> SIGN_BIT ? -size : size;
}

static double from_float(uint64_t bits, int bytes)
{
    const union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    const union {
        uint64_t bits;
        double value;
    } wide = {bits};
    return bytes == sizeof wide     ? wide.value
           : bytes == sizeof narrow ? narrow.value
                                    : from_half(bits);
}

static double decode(const uint8_t *item, const npy_header *header)
{
    const int bytes = header->item_bytes;
    const int unused_bits = 64 - 8 * bytes;
    uint64_t bits = 0;
    for (int i = 0; i < bytes; i++) {
        bits = bits << 8 | item[header->big_endian ? i : bytes - 1 - i];
    }
    switch (header->kind) {
    case 'b':
        return bits != 0;
    case 'u':
        return (double)bits;
    case 'i':
        return (double)((int64_t)(bits << unused_bits) >> unused_bits);
    default:
        return from_float(bits, bytes);
    }
}

/* How the matrix would be saved. GF(2) takes a byte an entry. */
static npy_header header_of(const dense_matrix *matrix)
{
    npy_header header = {
        .kind = (char)(!is_real(matrix->bits) ? 'u'
                       : matrix->is_integer   ? 'i'
                                              : 'f'),
        .item_bytes = (matrix->bits + 7) / 8,
        .big_endian = host_is_big_endian,
    };
    const int64_t sizes[] = {matrix->batch, matrix->rows, matrix->cols};
    for (int i = matrix->is_batch ? BATCH : ROWS; i <= (matrix->is_list ? ROWS : COLS); i++) {
        header.shape[header.dimensions++] = sizes[i];
    }
    return header;
}

/* Whether the file's rows are the matrix's, byte for byte. */
static bool is_native(const npy_header *found, const dense_matrix *matrix)
{
    const npy_header own = header_of(matrix);
    return matrix->bits != 1 && !found->fortran_order && found->kind == own.kind &&
           found->item_bytes == own.item_bytes && found->big_endian == own.big_endian;
}

/* The index is given as NumPy would take it. */
static bool blame_entry(const npy_header *header, const int64_t at[3], failure *why)
{
    if (header->dimensions == 1) {
        return fail_at(why, "at [%" PRId64 "]", at[ROWS]);
    }
    return header->dimensions == 2
               ? fail_at(why, "at [%" PRId64 ", %" PRId64 "]", at[ROWS], at[COLS])
               : fail_at(why, "at [%" PRId64 ", %" PRId64 ", %" PRId64 "]", at[BATCH], at[ROWS],
                         at[COLS]);
}

static bool convert_row(const dense_matrix *out, int64_t row, const uint8_t *data,
                        const npy_header *header, failure *why)
{
    int64_t at[] = {row / out->rows, row % out->rows, 0};
    const int64_t first =
        header->fortran_order ? at[BATCH] + at[ROWS] * out->batch : row * out->cols;
    const int64_t step = header->fortran_order ? dense_matrix_height(out) : 1;
    for (; at[COLS] < out->cols; at[COLS]++) {
        const double value = decode(data + (first + at[COLS] * step) * header->item_bytes, header);
        if (!entry_check(value, out->bits, why)) {
            return blame_entry(header, at, why);
        }
        dense_matrix_put(out, row, at[COLS], value);
    }
    return true;
}

bool npy_read(dense_matrix *out, text_file *file, int bits, failure *why)
{
    npy_header header;
    file->line_number = NO_LINE;
    if (!npy_header_read(&header, file, why)) {
        return false;
    }
    const bool is_batch = header.dimensions == NPY_MAX_DIMENSIONS;
    const bool is_list = header.dimensions == 1;
    *out = (dense_matrix){.batch = is_batch ? header.shape[0] : 1,
                          .rows = header.shape[is_batch],
                          .cols = is_list ? 1 : header.shape[is_batch + 1],
                          .bits = bits,
                          .is_batch = is_batch,
                          .is_list = is_list};
    if (!dense_matrix_allocate(out, why)) {
        return false;
    }
    if (is_native(&header, out)) {
        dense_matrix saved = *out;
        saved.data = (uint8_t *)file->unread;
        saved.stride = out->cols * header.item_bytes;
        dense_matrix_copy(out, &saved);
        return true;
    }
    for (int64_t row = 0; row < dense_matrix_height(out) && out->cols > 0; row++) {
        if (!convert_row(out, row, (const uint8_t *)file->unread, &header, why)) {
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
        if (matrix->bits == 1) {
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
