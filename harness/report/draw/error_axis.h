#pragma once

#include "report/draw/figure.h"

/* Fits the y axis to errors and their bounds, and moves each point to its place on it. The axis
 * counts decades. Beyond a gap, 0 has a level below them, and infinity one above. */
void error_axis_fit(figure *f, axis_space space);
