/* The table of a problem's median times as plain strings, ready for any markup. */
#pragma once

#include "report/grid.h"

typedef struct {
    char *title;
    words captions; /* the settings that all cases share, and each folder's hardware */
    words headings;
    words threads; /* under each heading: "16 threads", or empty */
    words cells;   /* line after line, one a heading */
    words reasons;
} summary;

/* The grid must not be empty. */
summary summary_make(const grid *layout);

void summary_free(summary *sheet);
