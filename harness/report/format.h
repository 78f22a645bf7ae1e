/* Times, ratios, shares and names, as tables and figures print them. */
#pragma once

#include "report/data/dataset.h"

#define DOUBT_MARK "?"

/* The places after the point that give a value this many significant digits, or 0. */
int count_decimals(double value, int digits);

/* The caller frees these. */

/* "16 threads", or nothing if the count is empty. */
char *format_threads(const char *count);

/* "m4ri, 1 thread", or the text alone if the count is empty or the `usual` one. */
char *format_with_threads(const char *text, const char *threads, const char *usual);

/* "tiled", or "tiled, tile=32" if the row is one of several configurations. */
char *format_variant(const data_row *row);

/* A row's median, with DOUBT_MARK after it if that is doubtful. */
char *format_row_time(const data_row *row);

/* "17×", to two significant digits, with DOUBT_MARK after it if either time is doubtful. */
char *format_speedup(const data_row *row, const data_row *rival);

/* A percentage, or "-" unless the fraction is above 0. */
char *format_share(double fraction);

/* The size and every setting that is not the default, as "n=8, type=f32". */
char *format_case(const dataset *data, const data_row *row);
