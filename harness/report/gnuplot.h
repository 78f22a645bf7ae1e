/* Running the scripts in share/assay/plot. Text reaches them as data, never as commands. */
#pragma once

#include "support/failure.h"

#include <stdio.h>

/* A figure that is yet to be drawn. */
typedef struct {
    const char *script;  /* without ".gp" */
    const char *subject; /* the name of the table that it goes with */
    char *name;          /* of its files, without an extension */
    bool one_size;
    char *data; /* the CSV that the script reads */
    size_t data_size;
} figure;

typedef struct {
    figure *items;
    size_t count;
} figure_list;

/* Appends a figure, whose name the list then owns. Returns a stream for its data, to be closed
 * before the next is added. */
FILE *figure_list_add(figure_list *list, figure picture);

void figure_list_free(figure_list *list);

/* Writes one field of a figure's data, so that gnuplot reads back exactly `text`, and then `end`.
 * gnuplot misreads an empty field at the end of a line. */
void gnuplot_field(FILE *data, const char *text, char end);

/* Writes the fields of a list that ends with NULL, and a comma after each. */
void gnuplot_fields(FILE *data, const char *const *texts);

/* Draws every figure as PDF, SVG and PNG, on all cores. */
bool gnuplot_draw(const figure_list *list, const char *folder, failure *why);
