/* Plain text and CSV. A batch is written with a blank line between its matrices. */
#include "formats/entry.h"
#include "formats/formats.h"
#include "formats/text_table.h"

#include <inttypes.h>
#include <math.h>

/* A row written as 0001 would otherwise be the single entry 1. */
static bool is_bit_string(token cell)
{
    return cell.length > 1 && strspn(cell.start, "01") >= cell.length;
}

/* A row that counts past the field's last element cannot be data. */
static bool counts_past_field(const text_table *text, int bits)
{
    return !is_real(bits) && text->may_be_numbered && text->cols > 1 << bits;
}

typedef struct {
    dense_matrix *matrix; /* it has spare rows until the end */
    enum { NOT_YET_SEEN, NUMBERS, TRUTHS } spelling;
} filling;

/* Bits may be True and False, if all are. Above numbers, those could be the names of columns. */
static bool parse_cell(double *out, filling *fill, token cell, failure *why)
{
    const int bits = fill->matrix->bits;
    if (fill->spelling == NOT_YET_SEEN) {
        const bool is_truth = token_is(cell, "true") || token_is(cell, "false");
        fill->spelling = bits == 1 && is_truth ? TRUTHS : NUMBERS;
    }
    if (fill->spelling == NUMBERS) {
        return entry_parse(out, cell, bits, true, why);
    }
    *out = token_is(cell, "true");
    return *out != 0 || token_is(cell, "false") ||
           fail(why, EXIT_BAD_INPUT, "'%.*s' is not True or False, as the first entry is",
                TOKEN_SHOWN(cell));
}

static bool take_cell(void *context, const text_table *text, int64_t col, token cell, failure *why)
{
    filling *fill = context;
    dense_matrix *matrix = fill->matrix;
    if (text->rows == 0 && counts_past_field(text, matrix->bits)) {
        return true;
    }
    if (matrix->cols == 1 && matrix->bits == 1 && is_bit_string(cell)) {
        return fail(why, EXIT_BAD_INPUT,
                    "%.*s is not one bit; put spaces between bits, or for bytes use --field gf256",
                    TOKEN_SHOWN(cell));
    }
    if (text->rows == matrix->rows && !dense_matrix_extend(matrix, 2 * matrix->rows, why)) {
        return false;
    }
    double value = 0;
    if (!parse_cell(&value, fill, cell, why)) {
        return false;
    }
    dense_matrix_put(matrix, text->rows, col, value);
    return true;
}

static void drop_header(dense_matrix *matrix, const text_table *text)
{
    fprintf(stderr, "assay: %s:%" PRId64 ": taking this line for a header of column numbers\n",
            text->file->path, text->first_line);
    matrix->rows--;
    memmove(matrix->data, matrix->data + matrix->stride, (size_t)(matrix->rows * matrix->stride));
}

/* Decides whether a first row of 0,1,2,... is data. A real matrix is square with it or without. */
static bool settle_numbered_row(dense_matrix *matrix, const text_table *text, failure *why)
{
    const bool is_square = is_real(matrix->bits) && !text->short_last_row;
    if (counts_past_field(text, matrix->bits) || (is_square && matrix->rows == matrix->cols + 1)) {
        drop_header(matrix, text);
        return matrix->rows > 0 || fail(why, EXIT_BAD_INPUT, "the file has only that header");
    }
    /* Over GF(2), 0,1 is too common a row to doubt. */
    if (!is_square && matrix->bits != 1 && matrix->rows > 1) {
        fprintf(stderr,
                "assay: %s:%" PRId64 ": taking this line for data, though it counts from 0; start "
                "it with # if it is a header of column numbers, or with + to say that it is data\n",
                text->file->path, text->first_line);
    }
    return true;
}

/* Such labels are no bits, and leave reals without their square, but they pass for bytes. */
static void point_out_row_numbers(const dense_matrix *matrix, const text_table *text)
{
    enum { TELLING_ROWS = 3 };
    const double first = dense_matrix_get(matrix, 0, 0);
    bool counts = matrix->bits == 8 && matrix->rows >= TELLING_ROWS && matrix->cols > 1 &&
                  first <= 1 && !text->has_labels && !text->has_names;
    for (int64_t row = 1; counts && row < matrix->rows; row++) {
        counts = dense_matrix_get(matrix, row, 0) == first + (double)row;
    }
    if (counts) {
        fprintf(stderr,
                "assay: %s: taking the first column for data, though it counts the rows; remove it "
                "if it holds row labels, or name every column to say that it is data\n",
                text->file->path);
    }
}

static bool read_table(dense_matrix *out, text_table *text, int bits, failure *why)
{
    if (!dense_matrix_create(out, 1, text->cols, bits, why) ||
        !text_table_read(text, take_cell, &(filling){.matrix = out}, why)) {
        return false;
    }
    out->rows = text->rows;
    text->file->line_number = text->last_line;
    point_out_row_numbers(out, text);
    return !text->may_be_numbered || settle_numbered_row(out, text, why);
}

bool plain_text_read(dense_matrix *out, text_file *file, int bits, failure *why)
{
    text_table text;
    return text_table_begin(&text, file, false, why) && read_table(out, &text, bits, why);
}

bool plain_text_read_band(dense_matrix *out, bool *is_short, text_file *file, failure *why)
{
    text_table text;
    const bool complete =
        text_table_begin(&text, file, true, why) && read_table(out, &text, 64, why);
    *is_short = text.is_short;
    return complete;
}

static bool starts_like_a_header(const dense_matrix *matrix)
{
    bool counts = matrix->bits != 1 && matrix->cols > 1 && dense_matrix_height(matrix) > 1;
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
            entry_write(stream, dense_matrix_get(matrix, row, col), matrix->bits);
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
