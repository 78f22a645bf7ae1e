/* A table of winners as a header for C and C++. */
#pragma once

#include "tune/winners.h"

void header_write(FILE *file, const winner_table *winners);
