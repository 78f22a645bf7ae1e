/* The script of any figure but the summary: its axes, its legend, and its series in each panel. */
#pragma once

#include "report/draw/script.h"

void panels_put_script(FILE *out, const drawing *d);
