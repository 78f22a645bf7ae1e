/* The figure of all problems' speed-ups, which summary.gp draws. */
#pragma once

#include "report/corpus.h"
#include "report/gnuplot.h"

/* Adds it, to go with the table named `subject`, unless no row has a rival. */
void overview_add(figure_list *list, const corpus *all, const char *subject);
