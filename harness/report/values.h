/* Every row and every fact of a folder as a LaTeX command, so that a document can quote a number
 * and never retype it. paper/values.sty defines the commands. */
#pragma once

#include "report/corpus.h"

#include <stdio.h>

/* A line "\assayrow{PROBLEM}{VARIANT}{ COLUMN=VALUE ... }" for each of the first folder's rows that
 * the tables show, and "\assayfact{NAME}{VALUE}" for each of its facts. */
void values_print(FILE *out, const corpus *all);
