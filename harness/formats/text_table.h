/* The syntax of plain text and CSV: one row a line, under any number of headings.
 *
 * The first row fixes the separator, the margin and the width, and every other row must match it.
 * Headings and row labels are left out, and standard error says so. What any other cell means is
 * left to a sink.
 */
#pragma once

#include "formats/decimal_marks.h"
#include "formats/headings.h"

typedef struct {
    text_file *file;
    bool short_last_row; /* whether the last row may lack the second of two cells */
    bool is_short;       /* whether it did */
    int64_t rows;        /* read in full so far */
    int64_t cols;
    int64_t first_line, last_line; /* of the rows read so far */
    int64_t start_line;            /* of the current row, whose quoted cells may span lines */
    const char *first_row;
    const char *heading; /* the one just above the first row, or NULL */
    bool has_names;      /* whether it has one for each column */
    bool has_labels;     /* before each row's cells */
    bool names_labels;   /* whether a heading has a name for their column too */
    int numbered_from;   /* where the first row could be a header of column numbers, its first;
                            otherwise NOT_COUNTING */
    int64_t margin;
    char separator;
    bool ends_empty; /* whether the current line had empty cells at its end */
    bool first_ends_empty;
    decimal_marks marks;
} text_table;

/* Takes each cell, which is never empty, from row `text->rows` and column `col`, both from 0. It
 * must refuse all but numbers, in which a comma may stand for the point. */
typedef bool cell_sink(void *context, const text_table *text, int64_t col, token cell,
                       failure *why);

/* Finds the first row, and so the width. */
bool text_table_begin(text_table *out, text_file *file, bool short_last_row, failure *why);

/* Reads every row, and adds the column to a sink's message. */
bool text_table_read(text_table *text, cell_sink *take, void *context, failure *why);
