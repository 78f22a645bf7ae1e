/* A tridiagonal matrix as a dense table, in any format: either the whole square, or two columns
 * that hold the diagonal and the off-diagonal. Only a 2 x 2 table could be both, and is then
 * taken for columns. */
#include "formats/tridiagonal_formats.h"
#include "support/memory.h"

#include <inttypes.h>

enum { DIAGONAL, OFF_DIAGONAL, COLUMNS };

typedef enum { AS_COLUMNS, AS_SQUARE, AS_EITHER } reading;

/* Columns end in 0, and a square is symmetric. With zeros beside the diagonal it would
 * not matter. */
static reading reading_of(const dense_matrix *table)
{
    if (table->rows != COLUMNS || table->cols != COLUMNS) {
        return table->rows == table->cols ? AS_SQUARE : AS_COLUMNS;
    }
    bool ends_in_zero = true;
    bool matters = false;
    for (int64_t top = 0; top < dense_matrix_height(table); top += table->rows) {
        const double above = dense_matrix_get(table, top, 1);
        if (!is_same_entry(above, dense_matrix_get(table, top + 1, 0))) {
            return AS_COLUMNS;
        }
        ends_in_zero &= dense_matrix_get(table, top + 1, 1) == 0;
        matters |= above != 0;
    }
    return ends_in_zero && matters ? AS_EITHER : AS_SQUARE;
}

/* Row `i` of the matrix is row `at` of the table. */
static bool check_square_row(const dense_matrix *table, int64_t at, int64_t i, failure *why)
{
    for (int64_t j = 0; j < table->cols; j++) {
        const double value = dense_matrix_get(table, at, j);
        if (imaxabs(i - j) > 1 && value != 0) {
            return refuse(
                why, "the entry (%" PRId64 ", %" PRId64 ") is %g, so the matrix is not tridiagonal",
                i + 1, j + 1, value);
        }
        if (j == i - 1 && !is_same_entry(value, dense_matrix_get(table, at - 1, i))) {
            return refuse(why,
                          "the matrix is not symmetric: the entry (%" PRId64 ", %" PRId64
                          ") is %.17g, but its mirror image is %.17g",
                          i + 1, j + 1, value, dense_matrix_get(table, at - 1, i));
        }
    }
    return true;
}

/* A value there may mean a lost row, swapped columns, or an off-diagonal that starts a row late. */
static bool check_spare(double spare, failure *why)
{
    return spare == 0 ||
           refuse(why,
                  "the last row's off-diagonal %g is ambiguous: row i holds the entry (i, i + 1), "
                  "so leave the last one out or make it 0",
                  spare);
}

static bool take_row(tridiagonal_matrix *out, const dense_matrix *table, reading as, int64_t at,
                     failure *why)
{
    const int64_t i = at % table->rows;
    const int64_t first = as == AS_SQUARE ? i : 0;
    const bool is_last = i == table->rows - 1;
    out->diagonal[at] = dense_matrix_get(table, at, first + DIAGONAL);
    out->off_diagonal[at] = is_last ? 0 : dense_matrix_get(table, at, first + OFF_DIAGONAL);
    return as == AS_SQUARE
               ? check_square_row(table, at, i, why)
               : !is_last || check_spare(dense_matrix_get(table, at, OFF_DIAGONAL), why);
}

static bool check_shape(const dense_matrix *table, reading as, failure *why)
{
    return as == AS_SQUARE || table->cols == COLUMNS ||
           refuse(
               why,
               "expected a square matrix, or its diagonal and off-diagonal as two columns, found "
               "%" PRId64 " x %" PRId64,
               table->rows, table->cols);
}

bool tridiagonal_from_dense(tridiagonal_matrix *out, const dense_matrix *table, bool is_short,
                            text_file *file, failure *why)
{
    const reading as = is_short ? AS_COLUMNS : reading_of(table);
    const int64_t height = dense_matrix_height(table);
    if (as != AS_COLUMNS || table->cols != COLUMNS) {
        file->line_number = NO_LINE; /* only the fault of two columns is on the last line */
    }
    if (!check_shape(table, as, why)) {
        return false;
    }
    if (as == AS_EITHER) {
        text_file_notice(
            file, NO_LINE,
            "taking this table for a diagonal and an off-diagonal; leave out the "
            "last 0 to say so, or if it is the whole 2 x 2 matrix, save it as Matrix Market");
    }
    *out = (tridiagonal_matrix){allocate((size_t)height, sizeof(double)),
                                allocate((size_t)height, sizeof(double)),
                                table->rows,
                                table->batch,
                                table->is_batch,
                                table->leading};
    for (int64_t at = 0; at < height; at++) {
        if (!take_row(out, table, as, at, why)) {
            return table->is_batch && fail_at(why, "matrix %" PRId64, at / table->rows + 1);
        }
    }
    return true;
}

bool tridiagonal_to_dense(dense_matrix *out, dense_matrix diagonal, dense_matrix off_diagonal,
                          failure *why)
{
    const int64_t n = diagonal.cols;
    *out = (dense_matrix){.batch = diagonal.rows,
                          .rows = n,
                          .cols = COLUMNS,
                          .type = diagonal.type,
                          .is_batch = diagonal.rows != 1};
    if (!dense_matrix_allocate(out, why)) {
        return false;
    }
    for (int64_t at = 0; at < dense_matrix_height(out); at++) {
        dense_matrix_put(out, at, DIAGONAL, dense_matrix_get(&diagonal, at / n, at % n));
        if (at % n < n - 1) {
            dense_matrix_put(out, at, OFF_DIAGONAL,
                             dense_matrix_get(&off_diagonal, at / n, at % n));
        }
    }
    /* Columns that could be misread become the square, which differs only in its last entry. */
    const bool as_square = reading_of(out) == AS_EITHER;
    for (int64_t at = 1; as_square && at < dense_matrix_height(out); at += n) {
        dense_matrix_put(out, at, 1, dense_matrix_get(out, at, 0));
    }
    return true;
}
