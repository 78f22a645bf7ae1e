/* Axes that a built-in problem has gained. Rows from before then have such an axis's default. */
#pragma once

#include "results/table.h"

#include <jansson.h>

/* The value for a row that lacks this column; "" if it is no such axis. */
const char *upgrade_default(const char *problem, const char *column);

/* Gives the rows and the problem's description the axes that they lack. */
void upgrade_rows(const char *problem, table *csv, json_t *description);
