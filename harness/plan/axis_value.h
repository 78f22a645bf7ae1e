/* From the text of an axis's value to the value. */
#pragma once

#include "plan/settings.h"

#include <assay/plugin.h>

/* Fills in the value that follows the `settled` ones. A `text` of NULL stands for the default. */
bool axis_value_set(assay_value *values, size_t settled, const assay_axis *axis, const char *text,
                    failure *why);
