#include "formats/text_table.h"

#include "formats/cells.h"

#include <ctype.h>
#include <inttypes.h>

static const char *next_line(text_table *text)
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

/* Whether the current row, which lacks a cell, may do so. If not, the table cannot be read on. */
static bool may_be_short(const text_table *text)
{
    text_table ahead = *text;
    const int64_t line_number = text->file->line_number;
    const bool allowed = text->short_last_row && !next_line(&ahead);
    text->file->line_number = line_number;
    return allowed;
}

/* True of "1", "-1x", "[0" and "NaN"; false of "H", "c1" and "GF(2)". */
static bool resembles_value(token cell)
{
    static const char *const values[] = {"nan",  "inf",  "infinity", "na",   "n/a",
                                         "#n/a", "null", "none",     "true", "false"};
    if (cell.length > 0 && (*cell.start == '+' || *cell.start == '-')) {
        cell = (token){cell.start + 1, cell.length - 1};
    }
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
static bool fail_in_first_row(text_table *text, int64_t col, failure *why)
{
    text->file->line_number = text->first_line;
    return fail_empty_cell(col, why);
}

/* pandas heads its row numbers with an empty cell, and R quotes them. Both would pass for values.
 */
static bool has_row_labels(cells names, cells row)
{
    if (names.margin == row.margin + 1 && cells_count(names) == cells_count(row) - 1) {
        return true;
    }
    token cell;
    return cells_next(&cell, &row) && row.quoted && cells_next(&cell, &row) && !row.quoted;
}

static bool check_heading(const text_table *text, cells row, failure *why)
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
    return !names_more || !text->ends_empty || may_be_short(text) ||
           fail_empty_cell(row.margin + cells_count(row), why);
}

bool text_table_begin(text_table *out, text_file *file, bool short_last_row, failure *why)
{
    *out = (text_table){.file = file, .short_last_row = short_last_row};
    const char *line = next_line(out);
    for (; line && is_heading(line); line = next_line(out)) {
        out->heading = line;
    }
    if (!line) {
        return fail(why, EXIT_BAD_INPUT, "%s",
                    file->line_number ? "the file has no rows of numbers" : "the file is empty");
    }
    out->first_row = line;
    out->first_line = file->line_number;
    out->first_ends_empty = out->ends_empty;
    out->separator = cells_separator(line);
    const cells row = cells_begin(line, out->separator);
    out->margin = row.margin;
    out->cols = cells_count(row);
    return !out->heading || check_heading(out, row, why);
}

static bool blame_cell(const text_table *text, int64_t col, token cell, failure *why)
{
    const failure cause = *why;
    const bool maybe_title = text->rows == 0 && col == 0 && !resembles_value(cell);
    return fail(why, cause.status, "%s (column %" PRId64 ")%s", cause.message,
                text->margin + col + 1,
                maybe_title ? "; if this line is a title, start it with #" : "");
}

static bool check_width(text_table *text, int64_t count, failure *why)
{
    const int64_t cols = text->cols;
    if (count == cols - 1 && may_be_short(text)) {
        return true;
    }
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

static bool read_row(text_table *text, const char *line, cell_sink *take, void *context,
                     failure *why)
{
    if (text->cols == 1 && text->separator == ' ') {
        text->separator = cells_separator(line); /* a lone cell has not shown which is in use */
    }
    cells row = cells_begin(line, text->separator);
    if (row.margin != text->margin) {
        return row.margin > text->margin ? fail_empty_cell(text->margin, why)
                                         : fail_in_first_row(text, row.margin, why);
    }
    int64_t count = 0;
    for (token cell; count < text->cols && cells_next(&cell, &row); count++) {
        if (cell.length == 0) {
            return fail_empty_cell(text->margin + count, why);
        }
        if (!take(context, text, count, cell, why)) {
            return blame_cell(text, count, cell, why);
        }
    }
    text->rows++;
    text->last_line = text->file->line_number;
    return check_width(text, count + cells_count(row), why);
}

bool text_table_read(text_table *text, cell_sink *take, void *context, failure *why)
{
    for (const char *line = text->first_row; line; line = next_line(text)) {
        if (!read_row(text, line, take, context, why)) {
            return false;
        }
    }
    return true;
}
