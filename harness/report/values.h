/* Rows and facts as LaTeX commands, so that a document can quote a number
 * and never retype it. paper/values.sty defines the commands. */
#pragma once

#include "report/corpus.h"

#include <stdio.h>

/* For each folder, a line "\assayfolder{LABEL}", then "\assayfact{NAME}{VALUE}" for each fact, and
 * "\assayrow{PROBLEM}{VARIANT}{ COLUMN=VALUE ... }" for each row that the tables show, unless an
 * earlier folder has that problem. */
void values_print(FILE *out, const corpus *all);
