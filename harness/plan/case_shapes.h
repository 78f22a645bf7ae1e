/* The axes that the shapes of a user's files settle, where the problem has no `measure`. */
#pragma once

#include "plan/plugin_access.h"

/* As `measure` does, writes the integer axes that are a side of an array with a file. */
void shapes_measure(char *text, const assay_problem *problem, assay_case partial,
                    const assay_array *arrays, const assay_shape *shapes);

/* Whether each file has the shape of its array. If not, `text` says which does not. */
bool shapes_fit(char *text, const assay_array *arrays, const assay_shape *shapes);
