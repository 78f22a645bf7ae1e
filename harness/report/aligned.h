/* A sheet as aligned columns, for a terminal. */
#pragma once

#include "report/sheet.h"

#include <stdio.h>

void aligned_print(FILE *out, const sheet *page);
