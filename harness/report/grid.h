/* The layout of a problem's table: one line a case and folder, one column a variant and thread
 * count. Tables and figures both read their rows from here, so they cannot disagree. */
#pragma once

#include "report/slices.h"

typedef struct {
    size_t example; /* the first dataset row of this case and folder */
    size_t slice;   /* the first that holds it */
} grid_line;

typedef struct {
    const dataset *data;
    const slices *slicing;
    grid_line *lines; /* by slice, then size, then folder */
    size_t line_count;
    size_t *columns; /* the first dataset row of each */
    size_t column_count;
    size_t *line_of_row;
    size_t *cells; /* a dataset row's position plus one, or 0 */
} grid;

grid grid_arrange(const slices *slicing);

void grid_free(grid *layout);

size_t grid_line_of(const grid *layout, const dataset_row *row);

/* The row in a cell, or NULL. Where a folder repeats a row, it is the last. */
const dataset_row *grid_cell(const grid *layout, size_t line, size_t column);

/* Whether the cases are many and lie on no curves, as those drawn at random do. */
bool grid_is_survey(const grid *layout);

/* False for a row that a later one replaces. */
bool grid_shows(const grid *layout, const dataset_row *row);
