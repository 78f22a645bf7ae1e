/* Patterns and exclusions among the values of `variant` and `family`, as in "cpu*,-cpu-avx2". */
#pragma once

#include "plan/catalog.h"
#include "plan/settings.h"

/* Replaces them by the problem's names. Exclusions alone leave all the other names. */
bool patterns_expand(settings *args, const catalog_entry *entry, failure *why);

/* As settings_override, but exclusions alone narrow the line's own families. False if none is left.
 */
bool patterns_override(settings *line, const settings *args, const assay_problem *problem);

/* Whether the variant is asked for by its very name, before patterns have been expanded. */
bool patterns_name_variant(const settings *args, const char *name);
