/* Work on each member of a batch, on all cores. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Returns the first index at which `visit` gave false, or `count`. Later ones may go unvisited. */
int64_t batch_visit(int64_t count, bool (*visit)(int64_t index, void *shared), void *shared);

/* The same for small members, which are taken many at a time: from `first` to `end` - 1. */
typedef bool part_visitor(int64_t first, int64_t end, void *shared);
void batch_visit_parts(int64_t count, part_visitor *visit, void *shared);
