/* Running the scripts in share/assay/plot. Text reaches them as data, never as commands. */
#pragma once

#include "support/failure.h"

#include <stdio.h>

/* Writes one field of a data file, so that gnuplot reads back exactly `text`, and then `end`. */
void gnuplot_field(FILE *data, const char *text, char end);

/* Runs <kind>.gp on the regular file `data`, to draw <output>.pdf, .svg and .png. */
bool gnuplot_run(const char *kind, FILE *data, const char *output, failure *why);
