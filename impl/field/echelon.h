/* Block echelon form, from which every answer of elimination is read. */
#pragma once

#include "field/algebra.h"

/* `work` holds A, padded with zeros to whole strips, and to the right of it any other columns that
 * are to undergo the same row operations. Pivot rows come first, panel by panel. Within its own
 * panel a pivot row is fully reduced, except that pivot columns hold no part of the answer. Nor
 * does what a row holds to the left of its panel. */
typedef struct {
    matrix work;
    int64_t columns; /* of A, padded */
    int64_t panel;   /* columns in a panel */
    int64_t rank;
    /* On the host: */
    int32_t *pivot_rows;  /* for each column, its row of `work`, or -1 if it is free */
    int32_t *origins;     /* for each row of `work`, the row of A that it began as */
    int32_t *panel_ranks; /* for each panel, the pivots to the left of it */
} echelon;

/* Copies A into a new `work` with `extra_width` bits to spare on its right, which the caller fills
 * in. False if the context has failed. */
bool echelon_begin(echelon *form, const algebra *with, matrix a, int64_t extra_width);

matrix echelon_extra(const echelon *form, const algebra *with);

bool echelon_reduce(echelon *form, const algebra *with);

/* Clears the entries above the pivots, as far as the columns in `x` are concerned. Its rows are
 * the pivot rows of `work`. If `words` is not NULL it lists, in ascending order, which word of
 * `work` each word of `x` is. `pivot_rows` is the form's, copied to where the method runs. */
void echelon_back_substitute(const echelon *form, const algebra *with, matrix x,
                             const int32_t *words, const int32_t *pivot_rows);
