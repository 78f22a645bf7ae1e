/* A slice's rows on their way to a figure: the steps that the kinds of figure share. */
#pragma once

#include "report/data/slices.h"
#include "report/kinds/choices.h"

typedef struct {
    const dataset *data;
    const choices *chosen;
    const char *x;
    row_list rows;
    string_list keys;   /* the columns that tell series apart */
    row_list *curves;   /* the rows by series, as from rows_group */
    json_t *categories; /* the places of x's values, if they are not on a scale; else NULL */
    measure y;
} view;

/* Takes the rows over, and sets the figure's x axis. `by_category` asks for categories even if x is
 * a number. */
view view_open(figure *f, const slice_set *slices, row_list rows, const choices *chosen,
               bool by_category);
void view_close(view *v);

/* Joins the curves that differ only in this column. */
void view_join(view *v, const char *column);

/* The row's place along x. NaN if it has no value there, as a GPU's row has no threads. */
double view_x(const view *v, const data_row *row);

/* An empty series with the label and style of the row's curve. */
series view_series(const view *v, const data_row *row);

/* The pooled rows of one place. Its y is NaN if they have no value. */
point view_point(const view *v, row_list rows, measure y);

/* A point for each place at which the rows have a value. */
series view_curve(const view *v, row_list rows, measure y);

/* An empty grey line for the row's device. */
series view_limit(const view *v, const data_row *row, bool among_several);

/* The rows that have a ceiling, by the ceiling that they have, as from rows_group. */
row_list *view_ceilings(const view *v);
