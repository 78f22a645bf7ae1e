/* Tells a table's titles, column names and row labels from its values. */
#pragma once

#include "formats/cells.h"

/* True of "1", "-1x", "[0" and "NaN"; false of "H", "c1" and "GF(2)". */
bool resembles_value(token cell);

/* Whether the line has no value, or is a phrase with more words than values. So a row with a
 * mistake is not dropped. */
bool is_heading(const char *line);

/* Whether the line starts with a word, which no row of numbers does. */
bool starts_with_word(const char *line);

/* Whether a line such as "Table 1" is a title, as it starts with a word and is not as wide as
 * `row`, a row of the table below it. */
bool is_title_above(const char *line, const char *row);

/* Says on standard error that the line is left out. */
void notice_heading(const text_file *file, int64_t first_line, int64_t last_line, const char *text);

enum { NOT_COUNTING = -1 };

/* 0 if the cells are 0, 1, 2 and so on, as pandas heads columns that have no names; 1 if they are
 * 1, 2 and so on; otherwise NOT_COUNTING. */
int counting_start(cells line);

/* Whether the first name is "Unnamed: 0", pandas's name for row labels that it has read back. */
bool names_row_labels(const char *heading);

/* Whether the row starts with a label. pandas leaves the cell above its labels empty, and R quotes
 * them. `heading` is the line above the row, or NULL. A row that `ends_empty` may have lost cells.
 */
bool has_row_label(const char *heading, cells row, bool ends_empty);

/* Whether a cell of row `row`, from 0, is a word or that row's number, and so holds no data. */
bool is_row_label(token cell, int64_t row);
