/* The numbers of a user's table: a line a case, a column a variant, and the best of each line. */
#pragma once

#include "report/data/slices.h"
#include "report/request/selection.h"

typedef struct {
    estimate value;      /* of the table's quantity; NaN if there is none */
    estimate shown;      /* the same, except that the rival's column shows its time */
    const data_row *row; /* its only row, or one that failed; else NULL */
    const char *status;  /* why there is no value */
    bool is_doubtful;
    bool is_best; /* or too close to the best to be told from it */
} cell;

typedef struct {
    string_list column_keys;
    row_list *columns; /* as from rows_group */
    size_t column_count;
    row_list lines;   /* a row of each */
    string_list keys; /* the columns of the rows that tell lines apart */
    char *shared;     /* the settings that all lines have */
    cell *cells;      /* line after line, and then a line of geometric means */
    size_t common; /* the lines that the means are over: those in which every column has a value */
} grid;

grid grid_of(const selection *s);
void grid_free(grid *g);
