/* From the text of an axis's value to the value. */
#pragma once

#include "engine/case.h"

/* Fills in the value that follows those which `of` has so far. NULL stands for the default. */
bool axis_value_set(problem_case *of, const assay_axis *axis, const char *text, failure *why);
