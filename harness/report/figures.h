/* Which figures a report has, and what they are called. */
#pragma once

#include "report/data/dataset.h"
#include "report/draw/figure.h"

/* Adds a figure of each kind for each slice, named <problem>-<kind>[-by-<axis>][-<settings>]. It
 * stops once the list is longer than `most`. */
void add_problem_figures(figure_list *list, const dataset *data, size_t most);

/* Adds the few that stand for a problem, named <problem>-<kind>. */
void add_overview_figures(figure_list *list, const dataset *data);

/* Adds the figure of all problems' speed-ups, unless no row has a rival. */
void add_summary_figure(figure_list *list, const report_data *all);
