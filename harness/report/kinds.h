/* The kinds of figure, and how each makes series of a slice's rows. */
#pragma once

#include "report/figure.h"
#include "report/slices.h"

typedef enum {
    KIND_RATE,
    KIND_TIME,
    KIND_SHARE,
    KIND_SPEEDUP,
    KIND_TRANSFERS,
    KIND_ERROR,
    KIND_COUNT
} figure_kind;

/* Each is that of a script, and part of its figures' names. */
extern const char *const KIND_NAMES[KIND_COUNT];

/* The rows that have a place on the x axis, and the time or the error that the kind is about. The
 * caller frees the list's items. */
row_list measured_rows(figure_kind kind, const slice_set *slices, row_list rows);

/* Adds the series of a slice's measured rows, the axes' labels and the hardware. */
void figure_fill(figure *f, figure_kind kind, const slice_set *slices, row_list rows);

/* Its parts for errors, and for the other kinds. */
void add_error_series(figure *f, const slice_set *slices, row_list rows);
void add_time_series(figure *f, figure_kind kind, const slice_set *slices, row_list rows);

/* Adds a problem's figures for a report, named <problem>-<kind>[-by-<axis>][-<settings>]. */
void add_problem_figures(figure_list *list, const dataset *data);

/* Adds the figure of all problems' speed-ups, unless no row has a rival. */
void add_summary_figure(figure_list *list, const report_data *all, const char *subject);
