/* From the text of an axis's value to the value. */
#pragma once

#include "plan/case.h"

/* Fills in the value that follows those which `test_case` has so far. NULL stands for the default.
 */
bool axis_value_set(problem_case *test_case, const assay_axis *axis, const char *text,
                    failure *why);
