/* What the gnuplot scripts of all figures share: the data, quoting, the page and the axes. */
#pragma once

#include "report/draw/layout.h"

#include <stdio.h>

typedef enum { IMAGE_PDF, IMAGE_SVG, IMAGE_PNG, IMAGE_EPS, IMAGE_FORMATS } image_format;

/* Without the dot. */
const char *image_extension(image_format format);

/* What one image is drawn from. */
typedef struct {
    const figure *figure;
    const page *page;
    const char *style;  /* the text of scripts/plot/style.gp */
    const char *data;   /* a file, or a data block's name */
    const char *output; /* without its extension */
    image_format format;
} drawing;

/* A block of lines for each series. */
void script_put_data(FILE *out, const figure *f);

/* As fprintf, but %q is a string in quotes, in which nothing is a command, a macro or an escape.
 * The other conversions are %s, %d, %z for a size_t, %g, and %c for a colour. */
void script_print(FILE *out, const char *format, ...);

/* The terminal, the output, the style and the heading. */
void script_put_page(FILE *out, const drawing *d);

/* `name` is "x" or "y". */
void script_put_axis(FILE *out, const char *name, const figure_axis *a);

/* Only the ticks, with or without their labels. */
void script_put_ticks(FILE *out, const char *name, const figure_axis *a, bool labelled);

/* gnuplot's pointsize, for a marker of `size` times the usual. */
double script_marker_size(const drawing *d, int marker, double size);

/* The key's `spacing` at which its rows are as far apart as the layout expects. */
double script_key_spacing(const drawing *d);

/* To the precision at which anyone would edit a script. */
static inline double round_length(double length)
{
    return round(100 * length) / 100;
}
