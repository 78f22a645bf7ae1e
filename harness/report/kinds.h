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

typedef struct {
    const char *name; /* of its script, and in its figures' names */
    const char *y_scale;
    size_t fewest_sizes; /* for a report to draw it */
    bool has_ceilings;
    bool compares;    /* past the first slice, a report draws it only for several variants */
    bool by_any_axis; /* a report also draws it against other axes than the size */
} kind_traits;

extern const kind_traits KINDS[KIND_COUNT];

/* Whether a row has a place on the x axis, and the time or the error that the kind is about. */
bool is_measured(figure_kind kind, const slice_set *slices, const data_row *row);

/* A slice's series, with the axes' labels, and captions of the shared settings and the hardware. */
figure figure_of(figure_kind kind, const slice_set *slices, const slice *one, double paper_width);

/* Its parts for errors, and for the other kinds. */
void add_error_series(figure *f, const slice_set *slices, row_list rows);
void add_time_series(figure *f, figure_kind kind, const slice_set *slices, row_list rows);

/* Adds a problem's figures for a report, named <problem>-<kind>[-by-<axis>][-<settings>]. */
void add_problem_figures(figure_list *list, const dataset *data);

/* Adds the figure of all problems' speed-ups, unless no row has a rival. */
void add_summary_figure(figure_list *list, const report_data *all, const char *subject);
