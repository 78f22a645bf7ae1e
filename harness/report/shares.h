#pragma once

#include "report/corpus.h"
#include "report/sheet.h"

/* The median and the worst share of the roofline over all cases, with a line for each problem,
 * folder, seed and variant. */
sheet shares_sheet(const corpus *all);
