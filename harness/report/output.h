/* The files of a report. */
#pragma once

#include "report/corpus.h"

/* Prints the problems' tables, and writes every table and figure into `folder`. */
bool output_write(const corpus *all, const char *folder, failure *why);
