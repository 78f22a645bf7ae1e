/* A table as plain strings, ready for any markup. */
#pragma once

#include "report/words.h"

typedef struct {
    char *name; /* of its files, without an extension */
    char *title;
    words captions; /* such as the settings that all cases share, and the hardware */
    words headings;
    words threads;       /* under each heading: "16 threads", or empty */
    words body;          /* line after line, a cell a heading */
    words notes;         /* such as why rows did not pass */
    size_t text_columns; /* these come first, and keep to the left */
} sheet;

/* `threads` is a row's count, or empty. */
void sheet_add_heading(sheet *page, const char *name, const char *threads);

/* The side that a column keeps to: 'l' or 'r'. */
char sheet_side(const sheet *page, size_t column);

void sheet_free(sheet *page);

/* The caller frees these. */

/* "m4ri, 1 thread", or the text alone if the count is empty or the `usual` one. */
char *format_with_threads(const char *text, const char *threads, const char *usual);

/* Three significant digits, or whole seconds beyond that. */
char *format_time(double seconds);

/* Two significant digits. */
char *format_ratio(double ratio);

/* A percentage, or "-" unless the fraction is above 0. */
char *format_share(double fraction);
