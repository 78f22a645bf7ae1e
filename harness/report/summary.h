/* All problems at a glance: the library's own choice on a device, beside its rivals. */
#pragma once

#include "report/corpus.h"
#include "report/sheet.h"

/* The table "summary-cuda" or "summary-cpu", for the variant of that name. It may have no cells. */
sheet summary_sheet(const corpus *all, const char *variant);
