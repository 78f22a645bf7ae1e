/* Philox: any piece of a stream can be drawn on its own, so a case is the same bits at any thread
 * count. Nor is it linear over GF(2), which would cap the rank of a matrix. */
#pragma once

#include <stdint.h>

/* Word `index` of a stream. It also serves as the key of another stream. */
uint64_t random_word(uint64_t key, int64_t index);

/* From 0 to bound - 1. */
int64_t random_below(uint64_t key, int64_t index, int64_t bound);

/* A word as a number from -1 to 1. */
static inline double random_signed(uint64_t word)
{
    return (double)(word >> 11) * 0x1p-52 - 1;
}

/* Part of line `line` of a stream's many lines of bytes, from byte `first`, a multiple of 32. */
void random_bytes_from(void *bytes, int64_t count, uint64_t key, int64_t line, int64_t first);

/* The start of such a line. */
static inline void random_bytes(void *bytes, int64_t count, uint64_t key, int64_t line)
{
    random_bytes_from(bytes, count, key, line, 0);
}

/* 0 to count - 1 in random order, to be released with free(). */
int64_t *random_order(uint64_t key, int64_t count);
