/* The table of a problem's median times. */
#pragma once

#include "report/grid.h"
#include "report/sheet.h"

/* The grid must not be empty. */
sheet times_sheet(const grid *layout);
