/* Matrix Market files as dense matrices. A batch is written as one tall matrix. */
#include "formats/entry.h"
#include "formats/formats.h"
#include "formats/long_integers.h"
#include "formats/market_scanner.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    dense_matrix *matrix;
    dense_matrix seen; /* the matrix alone would not show that an explicit zero is repeated */
} filling;

/* In GF(2) and GF(256), -x = x. */
static void put_mirrored(dense_matrix *matrix, int symmetry, int64_t row, int64_t col, double value)
{
    if (symmetry != MARKET_GENERAL) {
        const bool negates = symmetry == MARKET_SKEW_SYMMETRIC && !is_field(matrix->type);
        dense_matrix_put(matrix, col, row, negates ? 0 - value : value);
    }
    dense_matrix_put(matrix, row, col, value);
}

static bool parse_value(double *out, const market *file, token value, assay_type type, failure *why)
{
    return file->finite_field.has_exponents && !file->is_pattern
               ? market_field_power(out, &file->finite_field, value, why)
               : entry_parse(out, value, type, false, why);
}

static bool take_entry(void *context, const market *file, market_entry entry, failure *why)
{
    filling *fill = context;
    double value = 0;
    if (!parse_value(&value, file, entry.value, fill->matrix->type, why)) {
        return false;
    }
    if (file->symmetry == MARKET_SKEW_SYMMETRIC && entry.row == entry.col && value != 0) {
        return refuse(why, "a skew-symmetric matrix has a zero diagonal");
    }
    if (file->layout == MARKET_COORDINATE) {
        if (dense_matrix_get(&fill->seen, entry.row, entry.col) != 0) {
            return market_fail_repeated(file, entry, why);
        }
        put_mirrored(&fill->seen, file->symmetry, entry.row, entry.col, 1);
    }
    put_mirrored(fill->matrix, file->symmetry, entry.row, entry.col, value);
    long_integers_offer(file->in.file->exact, entry.row, entry.col, entry.value);
    if (file->symmetry != MARKET_GENERAL && entry.row != entry.col) {
        long_integers_offer(file->in.file->exact, entry.col, entry.row, entry.value);
    }
    return true;
}

bool matrix_market_read(dense_matrix *out, text_file *file, assay_type type, failure *why)
{
    market in;
    filling fill = {.matrix = out};
    const bool complete =
        market_begin(&in, file, type, why) &&
        dense_matrix_create(out, in.rows, in.cols, type, why) &&
        (in.layout == MARKET_ARRAY ||
         dense_matrix_create(&fill.seen, in.rows, in.cols, ASSAY_TYPE_BIT, why)) &&
        market_read_entries(&in, take_entry, &fill, why);
    out->polynomial = in.finite_field.polynomial;
    free(fill.seen.data);
    return complete;
}

static void write_coordinates(FILE *stream, const dense_matrix *matrix)
{
    const int64_t rows = dense_matrix_height(matrix);
    int64_t nonzeros = 0;
    for (int64_t row = 0; row < rows; row++) {
        for (int64_t col = 0; col < matrix->cols; col++) {
            nonzeros += dense_matrix_get(matrix, row, col) != 0;
        }
    }
    fputs("%%MatrixMarket matrix coordinate integer general\n", stream);
    fprintf(stream, "%" PRId64 " %" PRId64 " %" PRId64 "\n", rows, matrix->cols, nonzeros);
    for (int64_t row = 0; row < rows && !ferror(stream); row++) {
        for (int64_t col = 0; col < matrix->cols; col++) {
            const int value = (int)dense_matrix_get(matrix, row, col);
            if (value) {
                fprintf(stream, "%" PRId64 " %" PRId64 " %d\n", row + 1, col + 1, value);
            }
        }
    }
}

static void write_array(FILE *stream, const dense_matrix *matrix)
{
    const int64_t rows = dense_matrix_height(matrix);
    fprintf(stream, "%%%%MatrixMarket matrix array %s general\n%" PRId64 " %" PRId64 "\n",
            type_kind(matrix->type) == 'f' ? "real" : "integer", rows, matrix->cols);
    for (int64_t col = 0; col < matrix->cols && !ferror(stream); col++) {
        for (int64_t row = 0; row < rows; row++) {
            entry_write(stream, matrix, row, col);
            putc_unlocked('\n', stream);
        }
    }
}

bool matrix_market_write(FILE *stream, const dense_matrix *matrix)
{
    (is_field(matrix->type) ? write_coordinates : write_array)(stream, matrix);
    return !ferror(stream);
}
