#pragma once

#include "report/draw/figure.h"

/* Changes the series' styles until no two share both colour and marker. As far as the markers go
 * round, no two share one at all, so that the figure can be read in grey. */
void contrast_series(figure *f);
