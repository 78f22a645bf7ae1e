/* Work on each member of a batch, on all cores. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Returns the first index at which `visit` gave false, or `count`. Later ones may go unvisited. */
int64_t batch_visit(int64_t count, bool (*visit)(int64_t index, void *shared), void *shared);
