/* A CSV file held in memory as text, with its columns found by name. */
#pragma once

#include "support/failure.h"
#include "support/string_list.h"

#include <stdio.h>

typedef struct {
    string_list cells;
    size_t line; /* where it starts in the file, from 1 */
} table_record;

typedef struct {
    char *path;
    string_list header;
    size_t header_line;
    table_record *rows; /* each has as many cells as the header */
    size_t row_count;
    size_t added_columns; /* the last of the header, which the file lacks */
} table;

typedef struct {
    /* The writer may have been stopped. A last line with no line feed is left out, and a missing or
     * empty file gives a table with no columns. */
    bool cut_short;
    /* If given, it is shown each row in turn, and the table keeps none. */
    bool (*visit)(const table *csv, size_t row, void *context, failure *why);
    void *context;
} table_reading;

/* Reads RFC 4180 text, with or without a byte order mark, carriage returns and blank lines.
 * Damage is refused as "PATH:LINE: ...". Call `table_free` whether or not this succeeds. */
bool table_scan(table *out, const char *path, table_reading how, failure *why);
void table_free(table *csv);

/* Fails unless the table has a column of that name. */
bool table_require(const table *csv, const char *name, failure *why);

/* A cell's text, which is empty if the table has no such column. */
const char *table_text(const table *csv, size_t row, const char *name);

/* A cell as a finite number, or NAN if it is empty. Anything else is refused. */
bool table_number(double *out, const table *csv, size_t row, const char *name, failure *why);

/* Fails with "PATH:LINE: COLUMN is 'TEXT', which is not WANTED". */
bool table_refuse(const table *csv, size_t row, const char *name, const char *wanted, failure *why);

/* Whether a spreadsheet would take this cell for a formula, unless an apostrophe came first. */
bool table_looks_like_formula(const char *text);

/* Frees the cells. Their line breaks become spaces, so that a record is whole exactly if its line
 * is. */
void table_put_line(FILE *file, string_list cells);
