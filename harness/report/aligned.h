/* A summary as aligned columns, for a terminal. */
#pragma once

#include "report/summary.h"

#include <stdio.h>

void aligned_print(FILE *out, const summary *sheet);
