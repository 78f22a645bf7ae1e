/* Launch shapes: a block for each matrix, a thread for each item, or a warp for each task. */
#pragma once

#include "core/launch.cuh"
#include "tridiag/job.h"

enum { MAX_THREADS = 1024 };

/* So many blocks to a matrix. */
static inline launch_shape shape_for_matrices(const tridiag_job &job, int64_t items, int blocks = 1)
{
    return {dim3(job.t.batch, blocks),
            dim3(smaller(round_up(larger(items, 1), WARP), MAX_THREADS))};
}

/* One for each of a multiprocessor's schedulers. */
enum { BLOCK_WARPS = 4, BLOCK_THREADS = BLOCK_WARPS * WARP };

/* A thread for each of so many items. */
static inline launch_shape shape_for_items(int64_t items)
{
    return {dim3(divide_up(items, BLOCK_THREADS)), dim3(BLOCK_THREADS)};
}

static __device__ __forceinline__ int64_t own_item()
{
    return int64_t(blockIdx.x) * BLOCK_THREADS + threadIdx.x;
}

/* Warps take tasks in order, `parts` to a matrix. */
struct warp_task {
    int64_t index, part;
};

static inline launch_shape shape_for_tasks(const tridiag_job &job, int64_t parts)
{
    return {dim3(divide_up(job.t.batch * parts, BLOCK_WARPS)), dim3(BLOCK_THREADS)};
}

static __device__ __forceinline__ warp_task own_task(int64_t parts)
{
    const int64_t task = int64_t(blockIdx.x) * BLOCK_WARPS + own_warp();
    return {task / parts, task % parts};
}
