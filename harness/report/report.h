/* `assay report`: figures and tables from results folders. */
#pragma once

#include "support/failure.h"

#include <stddef.h>

/* Overlays one or more folders. Writes into the first one's figures/, prints the tables on standard
 * output and names that folder on standard error. Nothing is written unless every folder reads
 * well, and the tables are written even if gnuplot is missing. */
bool report_write(char *const *folders, size_t count, failure *why);

/* Prints one figure's series as gnuplot's commands. `path` is a CSV file of rows, and `arguments`
 * are the KEY=VALUES that docs/figures.md gives for the scripts, ending with NULL. */
bool report_series(const char *kind, const char *path, char *const *arguments, failure *why);
