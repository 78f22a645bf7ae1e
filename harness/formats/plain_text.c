/* Plain text and CSV. A batch is written with a blank line between its matrices. */
#include "formats/entry.h"
#include "formats/extension.h"
#include "formats/formats.h"
#include "formats/long_integers.h"
#include "formats/text_table.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Two or more bits with nothing between them. */
static bool is_bit_string(token cell)
{
    return cell.length > 1 && strspn(cell.start, "01") >= cell.length;
}

/* A row that counts past the field's last element cannot be data. */
static bool counts_past_field(const text_table *text, assay_type type)
{
    return is_field(type) && text->numbered_from != NOT_COUNTING &&
           text->numbered_from + text->cols > 1 << assay_type_bits(type);
}

typedef struct {
    dense_matrix *matrix; /* it has spare rows until the end */
    enum { NOT_YET_SEEN, NUMBERS, TRUTHS } spelling;
    token first_cell;
    int64_t bit_strings; /* cells that are, and have the first one's length */
} filling;

/* Bits may be True and False, if all are. Above numbers, those could be the names of columns. */
static bool parse_cell(double *out, filling *fill, token cell, failure *why)
{
    const assay_type type = fill->matrix->type;
    if (fill->spelling == NOT_YET_SEEN) {
        const bool is_truth = token_is(cell, "true") || token_is(cell, "false");
        fill->spelling = type == ASSAY_TYPE_BIT && is_truth ? TRUTHS : NUMBERS;
    }
    if (fill->spelling == NUMBERS) {
        return entry_parse(out, cell, type, true, why);
    }
    *out = token_is(cell, "true");
    return *out != 0 || token_is(cell, "false") ||
           refuse(why, "'%.*s' is not True or False, as the first entry is", TOKEN_SHOWN(cell));
}

/* In a table of one column, 110 is a row of three bits wherever it cannot be a number. */
static bool holds_bit_rows(const text_table *text, assay_type type)
{
    return text->cols == 1 && (type == ASSAY_TYPE_BIT || has_format(text->file->path, ".01"));
}

static bool take_bit_row(dense_matrix *matrix, const text_table *text, token cell, failure *why)
{
    if (strspn(cell.start, "01") < cell.length) {
        return refuse(why, "'%.*s' is not a row of bits, as the first row is", TOKEN_SHOWN(cell));
    }
    if (text->rows == 0) {
        free(matrix->data);
        if (!dense_matrix_create(matrix, 1, (int64_t)cell.length, matrix->type, why)) {
            return false;
        }
    }
    if ((int64_t)cell.length != matrix->cols) {
        return refuse(why, "this row has %zu %s, but the row on line %" PRId64 " has %" PRId64,
                      cell.length, cell.length == 1 ? "bit" : "bits", text->first_line,
                      matrix->cols);
    }
    for (int64_t col = 0; col < matrix->cols; col++) {
        dense_matrix_put(matrix, text->rows, col, cell.start[col] - '0');
    }
    return true;
}

static bool take_cell(void *context, const text_table *text, int64_t col, token cell, failure *why)
{
    filling *fill = context;
    dense_matrix *matrix = fill->matrix;
    if (text->rows == 0 && col == 0) {
        fill->first_cell = cell;
    }
    if (text->rows == 0 && counts_past_field(text, matrix->type)) {
        return true;
    }
    if (text->rows == matrix->rows && !dense_matrix_extend(matrix, 2 * matrix->rows, why)) {
        return false;
    }
    if (holds_bit_rows(text, matrix->type) && (matrix->cols > 1 || is_bit_string(cell))) {
        return take_bit_row(matrix, text, cell, why);
    }
    fill->bit_strings += cell.length == fill->first_cell.length && is_bit_string(cell);
    double value = 0;
    if (!parse_cell(&value, fill, cell, why)) {
        return false;
    }
    dense_matrix_put(matrix, text->rows, col, value);
    long_integers_offer(text->file->exact, text->rows, col, cell);
    return true;
}

static void drop_header(dense_matrix *matrix, const text_table *text)
{
    text_file_notice(text->file, text->first_line,
                     "leaving out this line as a header of column numbers");
    matrix->rows--;
    memmove(matrix->data, matrix->data + matrix->stride, (size_t)(matrix->rows * matrix->stride));
    const long_integers *exact = text->file->exact;
    for (size_t i = 0; exact && i < exact->count; i++) {
        exact->items[i].row--;
    }
}

/* Decides whether a first row that counts is data. A real matrix is square with it or without. */
static bool settle_numbered_row(dense_matrix *matrix, const text_table *text, failure *why)
{
    const bool wants_square = type_kind(matrix->type) == 'f' && !text->short_last_row;
    const bool is_extra = wants_square && matrix->rows == matrix->cols + 1;
    if (counts_past_field(text, matrix->type) || (is_extra && text->numbered_from == 0)) {
        drop_header(matrix, text);
        return matrix->rows > 0 || refuse(why, "the file has only that header");
    }
    /* Over GF(2), 0,1 is too common a row to doubt. */
    if (is_extra || (!wants_square && matrix->type != ASSAY_TYPE_BIT && matrix->rows > 1)) {
        text_file_notice(text->file, text->first_line,
                         "taking this line for data, though it counts from %d; start it with # if "
                         "it is a header of column numbers, or with + to say that it is data",
                         text->numbered_from);
    }
    return true;
}

static bool first_column_counts(const dense_matrix *matrix)
{
    enum { TELLING_ROWS = 3 };
    const double first = dense_matrix_get(matrix, 0, 0);
    bool counts = matrix->rows >= TELLING_ROWS && (first == 0 || first == 1);
    for (int64_t row = 1; counts && row < matrix->rows; row++) {
        counts = dense_matrix_get(matrix, row, 0) == first + (double)row;
    }
    return counts;
}

/* Row numbers are no bits, but they pass for bytes, and they leave reals without their square. */
static void point_out_row_numbers(const filling *fill, const text_table *text)
{
    const dense_matrix *matrix = fill->matrix;
    const bool may_be_extra =
        matrix->type == ASSAY_TYPE_U8 ? matrix->cols > 1 : matrix->cols > matrix->rows;
    if (may_be_extra && *fill->first_cell.start != '+' && first_column_counts(matrix)) {
        text_file_notice(
            text->file, NO_LINE,
            "taking column %" PRId64 " for data, though it counts the rows; remove it "
            "if it holds row labels, or start its first entry with + to say that it is "
            "data",
            text->margin + text->has_labels + 1);
    }
}

static void point_out_bit_rows(const filling *fill, const text_table *text)
{
    if (text->cols == 1 && text->rows > 1 && fill->bit_strings == text->rows) {
        text_file_notice(text->file, text->first_line,
                         "taking %.*s for one decimal number; if each line is a row of bits, put "
                         "spaces between them or end the file's name in .01",
                         TOKEN_SHOWN(fill->first_cell));
    }
}

static bool read_table(dense_matrix *out, text_table *text, assay_type type, failure *why)
{
    filling fill = {.matrix = out, .first_cell = {"", 0}};
    if (!dense_matrix_create(out, 1, text->cols, type, why) ||
        !text_table_read(text, take_cell, &fill, why)) {
        return false;
    }
    out->rows = text->rows;
    text->file->line_number = text->last_line;
    if (text->numbered_from != NOT_COUNTING && !settle_numbered_row(out, text, why)) {
        return false;
    }
    point_out_row_numbers(&fill, text);
    point_out_bit_rows(&fill, text);
    return true;
}

bool plain_text_read(dense_matrix *out, text_file *file, assay_type type, failure *why)
{
    text_table text;
    return text_table_begin(&text, file, false, why) && read_table(out, &text, type, why);
}

bool plain_text_read_band(dense_matrix *out, bool *is_short, text_file *file, failure *why)
{
    text_table text;
    const bool complete =
        text_table_begin(&text, file, true, why) && read_table(out, &text, ASSAY_TYPE_F64, why);
    *is_short = text.is_short;
    return complete;
}

static bool starts_like_a_header(const dense_matrix *matrix)
{
    bool counts =
        matrix->type != ASSAY_TYPE_BIT && matrix->cols > 1 && dense_matrix_height(matrix) > 1;
    for (int64_t col = 0; counts && col < matrix->cols; col++) {
        const double value = dense_matrix_get(matrix, 0, col);
        counts = value == (double)col && !signbit(value);
    }
    return counts;
}

static bool write_rows(FILE *stream, const dense_matrix *matrix, char separator)
{
    if (separator != ' ' && starts_like_a_header(matrix)) {
        putc('+', stream);
    }
    for (int64_t row = 0; row < dense_matrix_height(matrix) && !ferror(stream); row++) {
        if (row > 0 && row % matrix->rows == 0) {
            putc_unlocked('\n', stream);
        }
        for (int64_t col = 0; col < matrix->cols; col++) {
            if (col > 0) {
                putc_unlocked(separator, stream);
            }
            entry_write(stream, matrix, row, col);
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

bool plain_text_write_tsv(FILE *stream, const dense_matrix *matrix)
{
    return write_rows(stream, matrix, '\t');
}
