/* The summary's page: a line for each comparison, with its problem and name at the left, a tick for
 * each point, and at the right the note of the point that is marked. */
#pragma once

#include "report/draw/script.h"

void summary_lay_out(page *out, figure *f);
void summary_put_script(FILE *out, const drawing *d);
