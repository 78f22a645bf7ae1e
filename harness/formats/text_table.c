#include "formats/text_table.h"

#include "formats/octave.h"
#include "support/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *next_line(text_table *text)
{
    text_file *file = text->file;
    while (*file->unread) {
        text->start_line = file->line_number + 1;
        file->line_number += cells_join_lines(file->unread);
        char *line = text_file_next(file);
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

static bool fail_empty_cell(int64_t col, failure *why)
{
    return refuse(why, "the cell in column %" PRId64 " is empty", col + 1);
}

/* An empty cell at the first row's edge passes for a margin until a later row fills that column. */
static bool fail_in_first_row(text_table *text, int64_t col, failure *why)
{
    text->file->line_number = text->first_line;
    return fail_empty_cell(col, why);
}

static bool check_heading(const text_table *text, cells row, failure *why)
{
    const cells names = cells_begin(text->heading, cells_separator(text->heading));
    /* An empty column that has a name is missing data, not a margin. */
    const bool names_more =
        names.separator != ' ' && cells_count(names) > text->cols + text->names_labels;
    if (names_more && names.margin < row.margin) {
        return fail_empty_cell(names.margin, why);
    }
    return !names_more || !text->ends_empty || may_be_short(text) ||
           fail_empty_cell(row.margin + cells_count(row), why);
}

static bool has_names(const text_table *text, char separator, int64_t cols)
{
    return text->heading && cells_count(cells_begin(text->heading, separator)) == cols;
}

/* pandas separates by commas, semicolons or tabs, and writes no second header. */
static bool may_be_numbered(const text_table *text)
{
    return text->separator != ' ' && text->cols > 1 && !text->has_labels && !text->has_names;
}

/* Column numbers after an empty corner are a heading if the next line fills the cell under it. */
static bool is_numbered_heading(const text_table *text, const char *line)
{
    const cells numbers = cells_begin(line, cells_separator(line));
    return numbers.margin == 1 && !strchr("\r\n,;\t#%", *text->file->unread) &&
           !has_names(text, numbers.separator, cells_count(numbers) + 1) &&
           counting_start(numbers) != NOT_COUNTING;
}

/* A copy of the text's last line that has a cell, or "", for the caller to free. */
static char *last_row_of(const char *text)
{
    char *last = allocate(1, 1);
    for (char *line; (line = copy_line(&text));) {
        cells_trim(line);
        if (*line) {
            free(last);
            last = line;
        } else {
            free(line);
        }
    }
    return last;
}

/* `*last_row` starts as NULL. Few lines need it, and finding it takes a pass over the file. */
static bool is_left_out(const text_table *text, const char *line, char **last_row)
{
    if (is_heading(line)) {
        return true;
    }
    if (!*last_row && starts_with_word(line)) {
        *last_row = last_row_of(text->file->unread);
    }
    return *last_row && **last_row && is_title_above(line, *last_row);
}

typedef struct {
    int64_t first_line, last_line;
    const char *text;
} heading_line;

/* Returns the line below the headings. They are named only if there is one, since a file of nothing
 * else is refused. */
static const char *skip_headings(text_table *text)
{
    AUTO_FREE heading_line *headings = NULL;
    size_t count = 0;
    AUTO_FREE char *last_row = NULL;
    const char *line = next_line(text);
    for (; line && is_left_out(text, line, &last_row); line = next_line(text)) {
        headings = grow(headings, count, sizeof *headings);
        headings[count++] = (heading_line){text->start_line, text->file->line_number, line};
        text->heading = line;
        text->names_labels |= names_row_labels(line);
    }
    for (size_t i = 0; line && i < count; i++) {
        notice_heading(text->file, headings[i].first_line, headings[i].last_line, headings[i].text);
    }
    return line;
}

bool text_table_begin(text_table *out, text_file *file, bool short_last_row, failure *why)
{
    *out = (text_table){.file = file};
    if (!octave_check_table(file, why)) {
        return false;
    }
    const char *line = skip_headings(out);
    const int64_t numbered_line = line && is_numbered_heading(out, line) ? file->line_number : 0;
    if (numbered_line) {
        notice_heading(file, out->start_line, numbered_line, line);
        out->heading = line;
        line = next_line(out);
    }
    if (!line) {
        return refuse(why, "%s",
                      file->line_number ? "the file has no rows of numbers" : "the file is empty");
    }
    out->first_row = line;
    out->first_line = file->line_number;
    out->first_ends_empty = out->ends_empty;
    out->separator = cells_separator(line);
    const cells row = cells_begin(line, out->separator);
    out->has_labels = (out->names_labels && cells_count(row) > 1) ||
                      has_row_label(out->heading, row, out->ends_empty);
    if (numbered_line && !out->has_labels) {
        file->line_number = numbered_line;
        return fail_empty_cell(0, why);
    }
    out->margin = row.margin;
    out->cols = cells_count(row) - out->has_labels;
    out->short_last_row = short_last_row && out->cols <= 2;
    out->has_names = has_names(out, out->separator, out->cols);
    out->numbered_from = may_be_numbered(out) ? counting_start(row) : NOT_COUNTING;
    if (out->has_labels) {
        text_file_notice(file, NO_LINE, "leaving out column %" PRId64 " as row labels",
                         row.margin + 1);
    }
    return !out->heading || check_heading(out, row, why);
}

/* The place in the line, from 0, of a column of values. */
static int64_t place_of(const text_table *text, int64_t col)
{
    return text->margin + text->has_labels + col;
}

static bool fail_at_cell(const text_table *text, int64_t col, token cell, failure *why)
{
    const failure cause = *why;
    const bool maybe_title = text->rows == 0 && col == 0 && !resembles_value(cell);
    return fail(why, cause.status, "%s (column %" PRId64 ")%s", cause.message,
                place_of(text, col) + 1,
                maybe_title ? "; if this line is a title, start it with #" : "");
}

static bool check_width(text_table *text, int64_t count, failure *why)
{
    const int64_t cols = text->cols;
    if (count == 1 && cols == 2 && may_be_short(text)) {
        text->is_short = true;
        return true;
    }
    if (count < cols && text->ends_empty) {
        return fail_empty_cell(place_of(text, count), why);
    }
    if (count > cols && text->first_ends_empty && !text->ends_empty) {
        return fail_in_first_row(text, place_of(text, cols), why);
    }
    return count == cols ||
           refuse(why, "this row has %" PRId64 " %s, but the row on line %" PRId64 " has %" PRId64,
                  count, count == 1 ? "entry" : "entries", text->first_line, cols);
}

static bool skip_label(const text_table *text, cells *row, failure *why)
{
    token label = {"", 0};
    cells_next(&label, row);
    return is_row_label(label, text->rows) ||
           refuse(why,
                  "the first column seems to hold row labels, but %.*s is not this row's number; "
                  "name the column if it is data, or else save the file without it",
                  TOKEN_SHOWN(label));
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
    if (text->has_labels && !skip_label(text, &row, why)) {
        return false;
    }
    int64_t count = 0;
    for (token cell; count < text->cols && cells_next(&cell, &row); count++) {
        if (cell.length == 0) {
            return fail_empty_cell(place_of(text, count), why);
        }
        if (!take(context, text, count, cell, why) ||
            !decimal_marks_add(&text->marks, cell, text->file->line_number, why)) {
            return fail_at_cell(text, count, cell, why);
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
    return decimal_marks_check(&text->marks, text->separator, text->file, why);
}
