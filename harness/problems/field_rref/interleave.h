#pragma once

#include "reference/matrix.h"

/* Copies the columns of two matrices into the pivot and free columns of `to`. Both have rows of
 * whole words. If the first is absent, the pivot columns get zeros. `pivots` has those columns in
 * order, and then to.cols. */
void interleave_columns(ref_matrix to, ref_matrix pivot_part, ref_matrix free_part,
                        const int64_t *pivots);
