/* One page with every table and figure. It needs only the figures' files beside it. */
#pragma once

#include "report/gnuplot.h"
#include "report/sheet.h"

/* Each sheet is a section, which also shows the figures that name it. */
void html_print(FILE *out, const sheet *pages, size_t count, const figure_list *figures);
