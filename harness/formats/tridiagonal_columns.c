/* Two columns of text or CSV: the diagonal, and the off-diagonal, which is one entry shorter. */
#include "formats/real.h"
#include "formats/text_table.h"
#include "formats/tridiagonal_formats.h"

#include <inttypes.h>
#include <string.h>

enum { DIAGONAL, OFF_DIAGONAL, COLUMNS };

typedef struct {
    tridiagonal_matrix *matrix;
    bool has_point, has_comma;
} filling;

/* Where both marks occur, one of them may group thousands. */
static bool check_decimal_mark(filling *fill, token cell, failure *why)
{
    fill->has_point |= memchr(cell.start, '.', cell.length) != NULL;
    fill->has_comma |= memchr(cell.start, ',', cell.length) != NULL;
    return !fill->has_point || !fill->has_comma ||
           fail(why, EXIT_BAD_INPUT,
                "%.*s is ambiguous, as the numbers have both points and commas; use one decimal "
                "mark and no thousands separators",
                TOKEN_SHOWN(cell));
}

static bool take_cell(void *context, const text_table *text, int64_t col, token cell, failure *why)
{
    filling *fill = context;
    double value = 0;
    if (!real_parse(&value, cell, text_table_has_decimal_comma(text), why)) {
        return false;
    }
    if (col == DIAGONAL) {
        tridiagonal_add_row(fill->matrix);
        fill->matrix->diagonal[text->rows] = value;
    } else if (col == OFF_DIAGONAL) {
        fill->matrix->off_diagonal[text->rows] = value;
    }
    return check_decimal_mark(fill, cell, why);
}

/* A lone number is a last row without its off-diagonal. */
static bool check_columns(const text_table *text, failure *why)
{
    if (text->cols == COLUMNS || (text->cols == 1 && text->rows == 1)) {
        return true;
    }
    text->file->line_number = text->first_line;
    return fail(why, EXIT_BAD_INPUT,
                "expected two columns, the diagonal and the off-diagonal, found %" PRId64,
                text->cols);
}

/* A value there may mean a lost row, swapped columns, or an off-diagonal that starts a row late. */
static bool check_last_row(const tridiagonal_matrix *matrix, const text_table *text, failure *why)
{
    const double spare = matrix->off_diagonal[matrix->n - 1];
    text->file->line_number = text->last_line;
    return spare == 0 ||
           fail(why, EXIT_BAD_INPUT,
                "the last row's off-diagonal %g is ambiguous: row i holds the entry (i, i + 1), "
                "so leave the last one out or make it 0",
                spare);
}

bool tridiagonal_columns_read(tridiagonal_matrix *out, text_file *file, failure *why)
{
    text_table text;
    filling fill = {.matrix = out};
    return text_table_begin(&text, file, true, why) &&
           text_table_read(&text, take_cell, &fill, why) && check_columns(&text, why) &&
           check_last_row(out, &text, why);
}
