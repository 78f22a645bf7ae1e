/* A summary as a Markdown page. */
#pragma once

#include "report/summary.h"

bool markdown_write(const char *path, const summary *sheet, failure *why);
