/* `assay report`: figures and tables from results folders. */
#pragma once

#include "support/failure.h"

#include <stddef.h>

/* Past this many, a report's figures take minutes to draw and cannot be looked through. */
enum { MOST_FIGURES = 1000 };

typedef enum {
    REPORT_USUAL, /* every figure if there are at most MOST_FIGURES, and else as REPORT_BRIEF */
    REPORT_BRIEF, /* only the overview */
    REPORT_ALL,
    REPORT_SUMMARY, /* as REPORT_BRIEF, but prints the summary, not the problems' tables */
} report_scope;

/* Overlays one or more folders. Writes into the first one's figures/, prints the tables on standard
 * output and names that folder on standard error. Nothing is written unless every folder reads
 * well, and the tables are written even if gnuplot is missing. */
bool report_write(char *const *folders, size_t count, report_scope scope, failure *why);

/* Prints the commands with which gnuplot draws one figure into `output`.pdf, .svg and .png. `path`
 * is a CSV file of rows, and `arguments` are the KEY=VALUES that docs/report.md gives for the
 * scripts, ending with NULL. */
bool report_commands(const char *kind, const char *path, const char *output, char *const *arguments,
                     failure *why);
