/* An axis, and the choice of its range and ticks. */
#pragma once

#include "support/string_list.h"

#include <math.h>

typedef struct {
    double least, most;
} extent;

#define EMPTY_EXTENT ((extent){INFINITY, -INFINITY})

void extent_include(extent *range, double value);

typedef struct {
    double *items;
    size_t count;
} value_list;

void values_add(value_list *list, double value);
void values_sort_distinct(value_list *list);

typedef enum {
    SCALE_AUTOMATIC, /* logarithmic if the values span enough for it */
    SCALE_LINEAR,
    SCALE_LOG,
    SCALE_CATEGORIES, /* at 0, 1, 2... */
    SCALE_ERRORS,     /* logarithmic, with a place for 0 and one for infinity */
} axis_scale;

typedef struct {
    bool is_given;
    double at;
} axis_end;

typedef struct {
    char *label;
    axis_scale scale;
    axis_end from, to;
    double rule;     /* a natural limit to draw a line at, such as a ratio of 1; or 0 */
    bool is_of_size; /* its ticks stand where there are data */
    string_list categories;

    /* Fitting sets these, and settles an automatic scale. */
    extent range;
    value_list ticks;
    string_list tick_labels;
    bool has_minor_ticks;
    value_list breaks; /* where the scale is interrupted */
} figure_axis;

/* What an axis has for its ticks: its length in inches, and the font's size in points. */
typedef struct {
    double length, font_size;
    bool is_vertical;
} axis_space;

bool axis_is_logarithmic(const figure_axis *a);

/* The scale that the axis has, or will get for these values. */
axis_scale axis_scale_for(const figure_axis *a, extent values);

/* `sizes` are needed only for an axis of sizes. */
void axis_fit(figure_axis *a, extent values, value_list sizes, axis_space space);

/* Takes the label over. */
void axis_add_tick(figure_axis *a, double at, char *label);

double axis_widest_tick(const figure_axis *a, double font_size);

/* The value that lies this share of the axis' length beyond `at`. */
double axis_step(const figure_axis *a, double at, double share);

void axis_free(figure_axis *a);
