/* Splits a line of plain text or CSV into cells. */
#pragma once

#include "formats/scanner.h"

typedef struct {
    const char *rest; /* NULL after the last cell */
    char separator;   /* ';', ',', '\t' or ' '; under the last two any blanks separate */
    int64_t margin;   /* empty cells before the first full one, which are passed over */
    bool quoted;      /* whether the last cell was in quotes */
} cells;

/* Turns the line endings within the quoted cells of the line at `text` into blanks, and returns how
 * many there were. */
int64_t cells_join_lines(char *text);

/* Drops blanks and empty cells from the end, and tells whether there were such cells. */
bool cells_trim(char *line);

/* The separator that a trimmed line uses. */
char cells_separator(const char *line);

cells cells_begin(const char *line, char separator);

/* The next cell without its quotes and surrounding blanks. False after the last. */
bool cells_next(token *out, cells *line);

/* How many cells are left. */
int64_t cells_count(cells line);
