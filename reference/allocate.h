#pragma once

#include <stdint.h>

/* Zeroed memory. Running out of it ends the process. */
void *ref_allocate(int64_t count, int64_t item_size) __attribute__((returns_nonnull));
