/* Which figures a problem gets, and what they are called. */
#pragma once

#include "report/gnuplot.h"
#include "report/grid.h"

/* Adds those named <problem>-<kind>[-by-<axis>][-<settings>]. */
void figures_add(figure_list *list, const grid *layout);
