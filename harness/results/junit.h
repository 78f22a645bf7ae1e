/* A verification's rows as JUnit XML, for continuous integration. */
#pragma once

#include "engine/outcome.h"
#include "formats/output_file.h"

#include <stdio.h>

typedef struct {
    output_file file;
    FILE *cases; /* in memory, since the totals come first in the file */
    char *text;
    size_t length;
} junit_report;

/* Opens the file, so that a bad path is found before the run. With no path, nothing is to
 * be added. */
bool junit_begin(junit_report *report, const char *path, failure *why);
void junit_add(junit_report *report, const planned_case *planned, const outcome *rows);

/* `counts` has the rows of each status. */
bool junit_write(junit_report *report, const size_t *counts, failure *why);
void junit_end(junit_report *report);
