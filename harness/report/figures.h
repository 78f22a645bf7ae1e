/* One figure for each slice of a problem that has something to draw. */
#pragma once

#include "report/grid.h"

/* Draws <folder>/<problem>-rate[-key-value...].{pdf,svg,png}, and adds their number to `drawn`. */
bool figures_draw(size_t *drawn, const grid *layout, const char *folder, failure *why);
