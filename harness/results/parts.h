/* Whether folders make a whole: no run or shard twice, and none missing or unfinished. */
#pragma once

#include "results/stored.h"

/* With `partial`, what is missing or unfinished is named on standard error, and not refused. */
bool parts_check(const stored_folder *folders, size_t count, bool partial, failure *why);
