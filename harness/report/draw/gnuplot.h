/* Having gnuplot draw figures. Drawing lays a figure out, so it can be done only once. */
#pragma once

#include "report/draw/script.h"

/* Prints the commands that draw a figure into `output`.pdf, .svg and .png. */
bool gnuplot_print(FILE *out, figure *f, const char *output, failure *why);

/* Draws every figure in those three formats, on all cores. */
bool gnuplot_draw_all(figure_list *list, const char *folder, failure *why);

/* Draws one image, named as the figure is. With `keeps_script`, NAME.gp and NAME.dat are left
 * beside it. A script that has been edited is never replaced: it is used if the figure's own has
 * not changed since, and otherwise this fails. */
bool gnuplot_draw(figure *f, const char *folder, image_format format, bool keeps_script,
                  failure *why);
