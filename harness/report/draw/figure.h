/* A figure as its series and axes, before it has a place on a page. */
#pragma once

#include "report/draw/axis.h"
#include "report/draw/style.h"

typedef struct {
    size_t panel; /* from 0 */
    double order; /* along the curve; this is x, unless x is measured too */
    double x, y;
    double low, high; /* the ends of y's interval */
    bool marked;      /* a doubtful time, a failure among errors, or the summary's quoted size */
    char *note;       /* printed beside it; may be NULL */
} point;

typedef enum {
    SHAPE_LIMIT, /* a grey line: a ceiling, a bound or an ideal */
    SHAPE_CLOUD, /* small markers, with no line and no intervals */
    SHAPE_MARKS, /* large markers, with no line */
    SHAPE_CURVE,
    SHAPE_STEMS,
    SHAPE_BARS,
    SHAPE_RINGS, /* around the marked points of the others */
} series_shape;

typedef struct {
    char *label;
    series_shape shape;
    const char *variant; /* those of one variant have one colour */
    line_style style;
    bool is_level; /* it has no x, so its one point is drawn from edge to edge */
    point *points; /* by panel, then in order */
    size_t count;
} series;

/* Lengths are in inches, and any member may be 0 for its default. */
typedef struct {
    double width, height;
    double font_size; /* in points */
    const char *font;
} page_format;

typedef struct {
    char *name;          /* of its files, without an extension */
    const char *subject; /* the name of the table that it goes with */
    char *title;         /* without one, the captions are not drawn either */
    string_list captions, panels;
    page_format format;
    figure_axis x, y;
    const char *mark; /* what the legend calls a ring */
    bool one_size;
    bool is_summary; /* each series is a line of ticks, in a panel of its own */
    series *series;
    size_t series_count;
} figure;

typedef struct {
    figure *items;
    size_t count;
} figure_list;

// NOLINTBEGIN(bugprone-macro-parentheses): these declare the names that they are given
#define FOR_EACH_SERIES(s, f)                                                                      \
    for (series *s = (f)->series; s && s < (f)->series + (f)->series_count; s++)
#define FOR_EACH_POINT(p, s) for (point *p = (s)->points; p && p < (s)->points + (s)->count; p++)
// NOLINTEND(bugprone-macro-parentheses)

/* One with no interval, in the first panel. */
point point_at(double x, double y);

void series_add(series *s, point p);
bool series_has_notes(const series *s);

/* The order of a series' points, for qsort. */
int point_compare(const void *left, const void *right);

/* The figure sorts the series and takes it over, or frees it if it has no points. */
void figure_add_series(figure *f, series s);

/* Whether there is anything but limits. */
bool figure_has_data(const figure *f);

/* The values of x at which there are data. The caller frees the items. */
value_list figure_sizes(const figure *f);

/* What the axes must hold. Of a limit, only the highest point needs to be in view. */
extent figure_x_extent(const figure *f);
extent figure_y_extent(const figure *f);

void figure_free(figure *f);

void figure_list_add(figure_list *list, figure f);
void figure_list_free(figure_list *list);
