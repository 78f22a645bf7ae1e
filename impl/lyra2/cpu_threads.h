/* Sharing a batch among threads, a vector of hashes at a time. */
#pragma once

#include "lyra2/methods.h"

/* The hashes in a vector's lanes. Lanes past `count` compute something that nobody reads. */
typedef struct {
    const lyra2_job *job;
    int64_t first;
    int count;
} group;

/* `memory` has room for a matrix for each of the group, and if they suit interleaving for every
 * lane. */
typedef void group_hasher(group g, void *memory);

/* With more rows than four, or than the lanes, masking them all costs more than transposing one.
 * With more columns, the rows that are masked in vain no longer come from the nearest caches. */
static inline bool suits_interleaving(const lyra2_job *job, int lane_count)
{
    const assay_lyra2_parameters shape = job->shape;
    return shape.rows <= 4 ? shape.cols <= 256 : shape.rows <= lane_count && shape.cols <= 32;
}

/* The extra lines keep the lanes' matrices out of each other's sets of the cache. */
static inline int64_t matrix_stride(const lyra2_job *job)
{
    const int64_t line = 64;
    return round_up(matrix_bytes(job), 16 * line) + 7 * line;
}

/* For a group of one. */
group_hasher lyra2_hash_alone;

void lyra2_on_threads(assay_context *context, const lyra2_job *job, int lanes, group_hasher *hash);
