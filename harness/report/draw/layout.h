/* Where the parts of a figure go on its page. From the top: a heading, the panels, the label of the
 * x axis, and the legend. Lengths are in inches. */
#pragma once

#include "report/draw/figure.h"
#include "support/failure.h"

typedef struct {
    double width, height;
    double font_size;    /* in points */
    string_list heading; /* the captions, in lines */

    size_t across, down;              /* panels */
    double left, top;                 /* the first panel's corner, from the bottom left */
    double panel_width, panel_height; /* of its axes */
    double step_x, step_y;            /* from one panel to the next */
    bool slants_ticks;

    double legend_top;
    size_t legend_rows;  /* that are in columns; each wider entry has a row below those */
    double column_width; /* of the widest text in the columns */

    double bar_width;  /* in units of x */
    bool turns_values; /* those above bars run upwards */
} page;

/* The length of a legend's sample line, in digits. */
enum { SAMPLE_DIGITS = 3 };

/* Fits the axes, settles the styles, and moves apart what would overlap, so it is done only once
 * for a figure. The page is wider than was asked only if some text would not fit. Call page_free
 * whether or not this succeeds. */
bool page_lay_out(page *out, figure *f, failure *why);

/* Only the font, the width and the heading. Returns the heading's height. */
double page_begin(page *out, const figure *f);

/* Whether the series is named in the legend's columns. */
bool page_has_in_columns(const page *p, const series *s);

void page_free(page *p);
