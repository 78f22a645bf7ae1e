/* Plain text and CSV: one row a line, under any number of headings.
 *
 * The first row fixes the separator, the margin and the width, and every other row must match it.
 * A line passes for a heading only if nothing in it could be a value, so that a row with a mistake
 * in it is reported rather than dropped.
 */
#include "formats/cells.h"
#include "formats/dense_matrix.h"
#include "formats/entry.h"
#include "formats/formats.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

typedef struct {
    text_file *file;
    dense_matrix *matrix; /* has spare rows until the end */
    int64_t rows;
    const char *heading; /* the one just above the first row, or NULL */
    int64_t first_line;
    int64_t margin;
    char separator;
    bool ends_empty; /* whether the current line had empty cells at its end */
    bool first_ends_empty;
} table;

static const char *next_line(table *text)
{
    for (char *line; (line = text_file_next(text->file));) {
        cut_comment(line);
        text->ends_empty = cells_trim(line);
        if (*line) {
            return line;
        }
    }
    return NULL;
}

/* True of "1", "-1x", "[0" and "NaN"; false of "H", "c1" and "GF(2)". */
static bool resembles_value(token cell)
{
    static const char *const values[] = {"nan",  "-nan", "inf",  "-inf", "na",    "n/a",
                                         "#n/a", "null", "none", "true", "false", "infinity"};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        if (token_is(cell, values[i])) {
            return true;
        }
    }
    for (size_t i = 0; i < cell.length && !isalpha((unsigned char)cell.start[i]); i++) {
        if (is_digit(cell.start[i])) {
            return true;
        }
    }
    return false;
}

static bool is_heading(const char *line)
{
    cells all = cells_begin(line, cells_separator(line));
    for (token cell; cells_next(&cell, &all);) {
        if (resembles_value(cell)) {
            return false;
        }
    }
    return true;
}

static bool fail_empty_cell(int64_t col, failure *why)
{
    return fail(why, EXIT_BAD_INPUT, "the cell in column %" PRId64 " is empty", col + 1);
}

/* An empty cell at the first row's edge passes for a margin until a later row fills that column. */
static bool fail_in_first_row(table *text, int64_t col, failure *why)
{
    text->file->line_number = text->first_line;
    return fail_empty_cell(col, why);
}

/* pandas heads its row numbers with an empty cell, and R quotes them. Both would pass for bytes. */
static bool has_row_labels(cells names, cells row)
{
    if (names.margin == row.margin + 1 && cells_count(names) == cells_count(row) - 1) {
        return true;
    }
    token cell;
    return cells_next(&cell, &row) && row.quoted && cells_next(&cell, &row) && !row.quoted;
}

static bool check_heading(const table *text, cells row, failure *why)
{
    const cells names = cells_begin(text->heading, cells_separator(text->heading));
    if (has_row_labels(names, row)) {
        return fail(why, EXIT_BAD_INPUT,
                    "the first column holds row labels; save the file without them");
    }
    /* An empty column that has a name is missing data, not a margin. */
    const bool names_more = names.separator != ' ' && cells_count(names) > cells_count(row);
    if (names_more && names.margin < row.margin) {
        return fail_empty_cell(names.margin, why);
    }
    return !names_more || !text->ends_empty || fail_empty_cell(row.margin + cells_count(row), why);
}

static bool start_matrix(table *text, const char *line, int bits, failure *why)
{
    text->first_line = text->file->line_number;
    text->first_ends_empty = text->ends_empty;
    text->separator = cells_separator(line);
    const cells row = cells_begin(line, text->separator);
    text->margin = row.margin;
    return dense_matrix_create(text->matrix, 1, cells_count(row), bits, why) &&
           (!text->heading || check_heading(text, row, why));
}

/* A row written as 0001 would otherwise be the single entry 1. */
static bool is_bit_string(token cell)
{
    return cell.length > 1 && strspn(cell.start, "01") >= cell.length;
}

static bool read_cell(table *text, token cell, int64_t col, failure *why)
{
    dense_matrix *matrix = text->matrix;
    if (cell.length == 0) {
        return fail_empty_cell(text->margin + col, why);
    }
    if (matrix->cols == 1 && matrix->bits == 1 && is_bit_string(cell)) {
        return fail(why, EXIT_BAD_INPUT,
                    "%.*s is not one bit; put spaces between bits, or for bytes use --field gf256",
                    TOKEN_SHOWN(cell));
    }
    const bool decimal_comma = text->separator == ';' || text->separator == '\t';
    uint8_t value = 0;
    if (!entry_parse(&value, cell, matrix->bits, decimal_comma, why)) {
        const failure cause = *why;
        const bool maybe_title = text->rows == 0 && col == 0 && !resembles_value(cell);
        return fail(why, cause.status, "%s (column %" PRId64 ")%s", cause.message,
                    text->margin + col + 1,
                    maybe_title ? "; if this line is a title, start it with #" : "");
    }
    dense_matrix_put(matrix, text->rows, col, value);
    return true;
}

static bool check_width(table *text, int64_t count, failure *why)
{
    const int64_t cols = text->matrix->cols;
    if (count < cols && text->ends_empty) {
        return fail_empty_cell(text->margin + count, why);
    }
    if (count > cols && text->first_ends_empty && !text->ends_empty) {
        return fail_in_first_row(text, text->margin + cols, why);
    }
    return count == cols ||
           fail(why, EXIT_BAD_INPUT,
                "this row has %" PRId64 " %s, but the row on line %" PRId64 " has %" PRId64, count,
                count == 1 ? "entry" : "entries", text->first_line, cols);
}

static bool read_row(table *text, const char *line, failure *why)
{
    dense_matrix *matrix = text->matrix;
    if (matrix->cols == 1 && text->separator == ' ') {
        text->separator = cells_separator(line); /* a lone cell has not shown which is in use */
    }
    cells row = cells_begin(line, text->separator);
    if (row.margin != text->margin) {
        return row.margin > text->margin ? fail_empty_cell(text->margin, why)
                                         : fail_in_first_row(text, row.margin, why);
    }
    if (text->rows == matrix->rows && !dense_matrix_extend(matrix, 2 * matrix->rows, why)) {
        return false;
    }
    int64_t count = 0;
    for (token cell; count < matrix->cols && cells_next(&cell, &row); count++) {
        if (!read_cell(text, cell, count, why)) {
            return false;
        }
    }
    text->rows++;
    return check_width(text, count + cells_count(row), why);
}

bool plain_text_read(dense_matrix *out, text_file *file, int bits, failure *why)
{
    table text = {.file = file, .matrix = out};
    const char *line = next_line(&text);
    for (; line && is_heading(line); line = next_line(&text)) {
        text.heading = line;
    }
    if (!line) {
        return fail(why, EXIT_BAD_INPUT, "%s",
                    file->line_number ? "the file has no rows of numbers" : "the file is empty");
    }
    if (!start_matrix(&text, line, bits, why)) {
        return false;
    }
    for (; line; line = next_line(&text)) {
        if (!read_row(&text, line, why)) {
            return false;
        }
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
