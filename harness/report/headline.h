/* The curve that stands for a problem on a device, and the size that stands for the curve. */
#pragma once

#include "report/data/dataset.h"

typedef struct {
    const dataset *data;
    row_list curve;      /* the caller frees its items */
    const data_row *row; /* at the headline size; NULL if the variant has no time at all */
} headline;

/* Finds the longest curve of a variant in a folder. Of curves of one length, the one with fewest
 * threads is taken, then the first. */
headline headline_find(const dataset *data, const report_folder *folder, const char *variant);

/* The point nearest to the headline size that has a rival of this role, or NULL. */
const data_row *headline_compared(const headline *top, rival_role role);

/* Adds `before` and the known problems that are not among `present`, if there are any. */
void note_missing(string_list *notes, const char *before, const report_data *all,
                  const string_list *present);
