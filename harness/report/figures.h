/* Figures of rate and of error, one for each slice of a problem that has something to draw. */
#pragma once

#include "report/grid.h"

/* Draws <folder>/<problem>-{rate,error}[-key-value...].{pdf,svg,png}, and adds their number to
 * `drawn`. Errors are drawn only for a problem in which some row has a bound above 0. */
bool figures_draw(size_t *drawn, const grid *layout, const char *folder, failure *why);
