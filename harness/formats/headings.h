/* Tells a table's titles, column names and row labels from its values. */
#pragma once

#include "formats/cells.h"

/* True of "1", "-1x", "[0" and "NaN"; false of "H", "c1" and "GF(2)". */
bool resembles_value(token cell);

/* Whether the line has no value, or is a phrase with more words than values. So a row with a
 * mistake is not dropped. */
bool is_heading(const char *line);

/* Whether the cells are 0, 1, 2 and so on, as pandas heads columns that have no names. */
bool counts_from_zero(cells line);

/* Whether the row starts with a label. pandas leaves the cell above its labels empty, and R quotes
 * them. `heading` is the line above the row, or NULL. A row that `ends_empty` may have lost cells.
 */
bool has_row_label(const char *heading, cells row, bool ends_empty);

/* Whether a cell of row `row`, from 0, is a word or that row's number, and so holds no data. */
bool is_row_label(token cell, int64_t row);
