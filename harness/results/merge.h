/* Joining folders of results. Every row keeps its run_id, and the manifest gets every run. */
#pragma once

#include "results/stored.h"

/* After a failure, `out` holds nothing new. */
bool merge_write(const char *out, const stored_folder *folders, size_t count, failure *why);
