/* The curve that stands for a problem on a device, and the size that stands for the curve. */
#pragma once

#include "report/grid.h"

typedef struct {
    const grid *layout;
    size_t slice;
    const dataset_row *row; /* at the headline size; NULL if the variant has no time at all */
} headline;

/* Finds the longest curve of a variant in a folder. Of curves of one length, the one with fewest
 * threads is taken, then the first. */
headline headline_find(const grid *layout, const source *folder, const char *variant);

/* A row's rival of this role, or NULL if it has none or is not a point of the curve. */
const dataset_row *headline_rival(const headline *top, const dataset_row *row, const char *role);

/* The point nearest to the headline size that has a rival of this role, or NULL. */
const dataset_row *headline_compared(const headline *top, const char *role);

/* The size and every setting that is not the default, as "n=8, type=f32". The caller frees it. */
char *headline_case(const headline *top);

/* `before` and the built-in problems that are not among `present`, or nothing if there are none.
 * The caller frees it. */
char *headline_missing(const char *before, const words *present);
