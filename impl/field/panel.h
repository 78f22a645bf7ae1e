/* One panel of the blocked elimination: its pivots, and the update of the columns beside it. */
#pragma once

#include "field/algebra.h"

/* The rows that have no pivot yet, and what is known of them during one panel. */
typedef struct {
    matrix rows;
    /* The first so many rows take part in the search and hold the transform. The others keep their
     * entries in the panel, which are then their factors for the reduced pivot rows. */
    int64_t searched;
    int32_t *pivot_rows; /* for each column of the matrix, where the method runs */
    strip_counters *counters;
    uint8_t *taken; /* follows the counters */
} trailing_rows;

/* Columns are counted in entries, from `first` up to `end`. */
typedef struct {
    int64_t first, end;
} column_range;

int64_t strip_columns(const algebra *with);
matrix columns_of(const algebra *with, matrix m, column_range range);

/* Finds the panel's pivots in the rows to be searched, and copies their list to `pivot_rows`, which
 * is on the host and has an entry for each column of the matrix. */
void panel_factor(const algebra *with, const trailing_rows *rest, column_range panel,
                  bool transform_wanted, int32_t *pivot_rows);

/* Does to `target` the row operations that reduced the panel. */
void panel_apply(const algebra *with, const trailing_rows *rest, column_range panel, matrix target);

/* Whether the rows that were searched held all of the panel's pivots. */
bool panel_is_complete(const algebra *with, const trailing_rows *rest, column_range panel,
                       const int32_t *pivot_rows);
