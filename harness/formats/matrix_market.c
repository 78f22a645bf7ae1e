/* Matrix Market files over GF(2) and GF(256).
 *
 * As -x = x in characteristic 2, a skew-symmetric matrix is a symmetric one with no diagonal.
 */
#include "formats/dense_matrix.h"
#include "formats/entry.h"
#include "formats/formats.h"
#include "formats/market_scanner.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    dense_matrix *matrix;
    dense_matrix seen; /* the matrix alone would not show that an explicit zero is repeated */
} filling;

static void put_mirrored(dense_matrix *matrix, int symmetry, int64_t row, int64_t col,
                         uint8_t value)
{
    dense_matrix_put(matrix, row, col, value);
    if (symmetry != MARKET_GENERAL) {
        dense_matrix_put(matrix, col, row, value);
    }
}

static bool take_entry(void *context, const market *file, market_entry entry, failure *why)
{
    filling *fill = context;
    uint8_t value = 0;
    if (!entry_parse(&value, entry.value, fill->matrix->bits, false, why)) {
        return false;
    }
    if (file->symmetry == MARKET_SKEW_SYMMETRIC && entry.row == entry.col && value != 0) {
        return fail(why, EXIT_BAD_INPUT, "a skew-symmetric matrix has a zero diagonal");
    }
    if (file->layout == MARKET_COORDINATE) {
        if (dense_matrix_get(&fill->seen, entry.row, entry.col)) {
            return market_fail_repeated(file, entry, why);
        }
        put_mirrored(&fill->seen, file->symmetry, entry.row, entry.col, 1);
    }
    put_mirrored(fill->matrix, file->symmetry, entry.row, entry.col, value);
    return true;
}

bool matrix_market_read(dense_matrix *out, text_file *file, int bits, failure *why)
{
    market in;
    filling fill = {.matrix = out};
    const bool complete =
        market_begin(&in, file, why) && dense_matrix_create(out, in.rows, in.cols, bits, why) &&
        (in.layout == MARKET_ARRAY || dense_matrix_create(&fill.seen, in.rows, in.cols, 1, why)) &&
        market_read_entries(&in, take_entry, &fill, why);
    free(fill.seen.data);
    return complete;
}

static int64_t count_nonzeros(const dense_matrix *matrix)
{
    int64_t count = 0;
    for (int64_t row = 0; row < matrix->rows; row++) {
        for (int64_t col = 0; col < matrix->cols; col++) {
            count += dense_matrix_get(matrix, row, col) != 0;
        }
    }
    return count;
}

bool matrix_market_write(FILE *stream, const dense_matrix *matrix)
{
    fputs("%%MatrixMarket matrix coordinate integer general\n", stream);
    fprintf(stream, "%" PRId64 " %" PRId64 " %" PRId64 "\n", matrix->rows, matrix->cols,
            count_nonzeros(matrix));
    for (int64_t row = 0; row < matrix->rows && !ferror(stream); row++) {
        for (int64_t col = 0; col < matrix->cols; col++) {
            const int value = dense_matrix_get(matrix, row, col);
            if (value) {
                fprintf(stream, "%" PRId64 " %" PRId64 " %d\n", row + 1, col + 1, value);
            }
        }
    }
    return !ferror(stream);
}
