/* Which figures a problem gets, and the rows that go into each. */
#pragma once

#include "report/gnuplot.h"
#include "report/grid.h"

/* Adds those named <problem>-<kind>[-by-<axis>][-<settings>]. */
void figures_add(figure_list *list, const grid *layout);
