/* The search for the pivots of up to 64 columns, which both CPU eliminations are built on.
 *
 * Rows are copied into a window, and taken in turn. One that is not zero in the open columns gets
 * its first such entry p as a pivot: 1 is added to p, the row is divided by p, and it is added to
 * every other row, times that row's entry in the column. That is Gauss-Jordan elimination with the
 * transform left in the pivot's column. So if S lists the window's pivot rows by column, and P the
 * rows that they began as, then P + S·P is reduced, and v + v·S reduces any other row v.
 */
#pragma once

#include "field/cpu.h"
#include "field/cpu_bytes.h"

enum { WINDOW_COLUMNS = 64 };

typedef struct pivot_window {
    uint64_t open;      /* a bit for each column that has no pivot yet */
    uint64_t found;     /* and for each that got one in the latest search */
    int64_t max_misses; /* a search gives up after this many consecutive dependent rows */
    bool complete;      /* whether no row can give another pivot */
    int32_t sources[WINDOW_COLUMNS]; /* for each column found, the row that its pivot is in */
    uint8_t slots[WINDOW_COLUMNS];   /* and where that is in the window */
    _Alignas(64) uint8_t rows[WINDOW_COLUMNS * WINDOW_COLUMNS]; /* packed, 64 entries to a slot */
} pivot_window;

ALWAYS_INLINE uint8_t *window_slot(pivot_window *window, int64_t slot, int bits)
{
    return window->rows + slot * (WINDOW_COLUMNS / 8 * bits);
}

ALWAYS_INLINE void window_begin(pivot_window *window, int64_t rows, int64_t columns)
{
    window->open = low_bits(columns);
    /* After a few dependent rows, the rest of a dense matrix is most likely dependent too. But a
     * wrong guess costs another update of every row, so more rows are worth a longer look. */
    window->max_misses = 8 + rows / 32;
    window->complete = false;
}

/* Looks among the rows that are not `taken`, which may be NULL, and says whether it found pivots.
 * The caller reduces its rows by them and calls again. Rows that depend on the first search's
 * pivots are zero by then, so a second search can afford to look at every row. */
ALWAYS_INLINE bool window_search(pivot_window *window, const algebra *with, matrix columns,
                                 const uint8_t *taken)
{
    if (window->complete || failed(with->context)) {
        return false;
    }
    with->kernels->cpu->find_pivots(window, with->field, columns, taken);
    window->max_misses = INT64_MAX;
    return window->found != 0;
}
