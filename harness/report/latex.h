/* LaTeX that needs no package. */
#pragma once

#include "report/sheet.h"

#include <stdio.h>

/* Writes `text` as text, between two pieces of LaTeX. */
void latex_put(FILE *out, const char *before, const char *text, const char *after);

/* A tabular, with the captions and notes below it. The title is left to the document's caption. */
void latex_print(FILE *out, const sheet *page);
