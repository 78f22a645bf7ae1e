/* Plain text and CSV over GF(2) and GF(256). */
#include "formats/dense_matrix.h"
#include "formats/entry.h"
#include "formats/formats.h"
#include "formats/text_table.h"

#include <string.h>

/* A row written as 0001 would otherwise be the single entry 1. */
static bool is_bit_string(token cell)
{
    return cell.length > 1 && strspn(cell.start, "01") >= cell.length;
}

/* The matrix has spare rows until the end. */
static bool take_cell(void *context, const text_table *text, int64_t col, token cell, failure *why)
{
    dense_matrix *matrix = context;
    if (matrix->cols == 1 && matrix->bits == 1 && is_bit_string(cell)) {
        return fail(why, EXIT_BAD_INPUT,
                    "%.*s is not one bit; put spaces between bits, or for bytes use --field gf256",
                    TOKEN_SHOWN(cell));
    }
    if (text->rows == matrix->rows && !dense_matrix_extend(matrix, 2 * matrix->rows, why)) {
        return false;
    }
    uint8_t value = 0;
    if (!entry_parse(&value, cell, matrix->bits, text_table_has_decimal_comma(text), why)) {
        return false;
    }
    dense_matrix_put(matrix, text->rows, col, value);
    return true;
}

bool plain_text_read(dense_matrix *out, text_file *file, int bits, failure *why)
{
    text_table text;
    if (!text_table_begin(&text, file, false, why) ||
        !dense_matrix_create(out, 1, text.cols, bits, why) ||
        !text_table_read(&text, take_cell, out, why)) {
        return false;
    }
    out->rows = text.rows;
    return true;
}

/* Several times as fast as fprintf, which would take longer than the computation. */
static void write_decimal(FILE *stream, int value)
{
    if (value >= 10) {
        write_decimal(stream, value / 10);
    }
    putc_unlocked('0' + value % 10, stream);
}

static bool write_rows(FILE *stream, const dense_matrix *matrix, char separator)
{
    for (int64_t row = 0; row < matrix->rows && !ferror(stream); row++) {
        for (int64_t col = 0; col < matrix->cols; col++) {
            if (col > 0) {
                putc_unlocked(separator, stream);
            }
            write_decimal(stream, dense_matrix_get(matrix, row, col));
        }
        putc_unlocked('\n', stream);
    }
    return !ferror(stream);
}

bool plain_text_write(FILE *stream, const dense_matrix *matrix)
{
    return write_rows(stream, matrix, ' ');
}

bool plain_text_write_csv(FILE *stream, const dense_matrix *matrix)
{
    return write_rows(stream, matrix, ',');
}
