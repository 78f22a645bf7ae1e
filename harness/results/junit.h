/* A verification's rows as JUnit XML, for continuous integration. */
#pragma once

#include "engine/outcome.h"

#include <stdio.h>

typedef struct {
    FILE *cases; /* in memory, since the totals come first in the file */
    char *text;
    size_t length;
} junit_report;

void junit_begin(junit_report *report);
void junit_add(junit_report *report, const planned_case *planned, const outcome *rows);

/* `counts` has the rows of each status. */
bool junit_write(junit_report *report, const char *path, const size_t *counts, failure *why);
void junit_end(junit_report *report);
