/* A figure as the series that gnuplot is to draw. scripts/plot/page.gp lists how they reach it. */
#pragma once

#include "support/failure.h"
#include "support/string_list.h"

#include <stdio.h>

typedef struct {
    size_t panel; /* from 0 */
    double x, y;
    double low, high; /* the ends of y's interval */
    int rows;         /* that it is the mean of */
    bool marked;      /* a doubtful time, a failure among errors, or the summary's quoted size */
} point;

typedef struct {
    char *label;
    char *remark;        /* beside a line of the summary; may be NULL */
    const char *variant; /* chooses the colour and marker; of a ceiling, the device */
    const char *folder;  /* its prefix */
    point *points;       /* by panel, then by x */
    size_t count;
} series;

typedef struct {
    char *name;          /* of its files, without an extension */
    const char *subject; /* the name of the table that it goes with */
    const char *script;  /* that draws it */
    const char *y_scale;
    char *title, *x_label, *y_label;
    string_list captions, panels;
    string_list folders; /* their prefixes, in the order that gives them their dashes */
    string_list sizes;   /* where the x axis may have ticks */
    bool one_size;
    double paper_width; /* in inches, for no heading and a terse legend; or 0 */
    series *series;
    size_t series_count;
    size_t limit_count; /* the first series are ceilings or bounds */
} figure;

typedef struct {
    figure *items;
    size_t count;
} figure_list;

/* The point at this place, which is added as zeros if it is new. */
point *series_point(series *s, size_t panel, double x);

/* The figure takes the series over, or frees it if it has no points. */
void figure_add_series(figure *f, series s);

void figure_list_add(figure_list *list, figure f);
void figure_free(figure *f);

/* Writes gnuplot's commands that set a figure's variables. */
void gnuplot_write(FILE *out, const figure *f);

/* Draws every figure as PDF, SVG and PNG, on all cores. */
bool gnuplot_draw(const figure_list *list, const char *folder, failure *why);
