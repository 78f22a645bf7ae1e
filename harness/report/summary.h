/* All problems at a glance: the library's own choice on each device, beside its rivals. */
#pragma once

#include "report/gnuplot.h"
#include "report/grid.h"
#include "report/sheet.h"

/* Everything that a report has read. */
typedef struct {
    const source *folders;
    size_t folder_count;
    const grid *layouts; /* one a problem */
    size_t problem_count;
} corpus;

/* The table "summary-cuda" or "summary-cpu", for the variant of that name. It may have no cells. */
sheet summary_sheet(const corpus *all, const char *variant);

/* Adds the figure "summary", unless no row has a rival. It goes with the table named `subject`. */
void summary_add_figure(figure_list *list, const corpus *all, const char *subject);
