/* Large blocks of host memory, worked on by all cores. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Zeroed and aligned to a page; NULL if there is not that much. */
void *host_allocate(size_t bytes);
void host_free(void *data, size_t bytes);

void host_copy(void *to, const void *from, size_t bytes);
void host_fill(void *data, int byte, size_t bytes);
bool host_equal(const void *a, const void *b, size_t bytes);

/* Evicts the block from every cache, which costs less than displacing it with another. */
void host_flush_cache(const void *data, size_t bytes);
