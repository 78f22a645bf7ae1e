/* What a manifest says of a problem, which is all that a reader knows of it. docs/results.md lists
 * the members. The caller releases what these return. */
#pragma once

#include "plan/plan.h"
#include "results/table.h"

#include <jansson.h>

/* A run's "problems": a description of each in the plan, and null for the catalog's others. */
json_t *description_list(const catalog *known, const plan *work);

/* A problem as all these runs describe it, and with its "error_unit". `csv` is its rows. */
json_t *description_find(const json_t *runs, const char *problem, const table *csv);

/* The described axes that a file has, the size first. None if it lacks that. */
string_list description_axes(const json_t *description, const table *csv);

/* Adds the problems that the runs could have measured, in the catalog's order. */
void description_add_known(string_list *problems, const json_t *runs);
