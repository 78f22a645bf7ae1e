/* Look-ahead: on the GPU, the next panel is factored while the rest of the matrix is updated.
 *
 * Factoring is mostly a sequential search for pivots, which leaves the tensor cores idle. So the
 * multiprocessors are divided: the update runs on the side stream on some, and the panel on the
 * others. Only the persistent kernel of cuda-wgmma keeps to its number.
 */
#pragma once

#include "field/panel.h"

typedef struct {
    int multiprocessors; /* that the update has; 0 while none is running */
    workspace_mark mark;
} lookahead;

/* How many multiprocessors should update so many rows and columns with one panel, while the others
 * search so many rows of the next. 0 if looking ahead would not pay. */
int lookahead_share(const algebra *with, int64_t rows, int64_t columns, int64_t panel,
                    int64_t searched);

/* Starts panel_apply. Until lookahead_end, the context has only the other multiprocessors. */
lookahead lookahead_begin(const algebra *with, const trailing_rows *rest, column_range panel,
                          matrix target, int multiprocessors);

/* Makes later work wait for the update, if there is one. */
void lookahead_end(const algebra *with, lookahead *running);
