/* Running maxima over a block, for the kernels that go through a matrix with one. */
#pragma once

#include "core/launch.cuh"

struct maxima {
    double so_far; /* over this thread and those before it */
    double overall;
};

static __device__ inline double running_maximum_in_warp(double value)
{
    for (int apart = 1; apart < WARP; apart *= 2) {
        value = fmax(value, __shfl_up_sync(ALL_LANES, value, apart));
    }
    return value;
}

static __device__ inline maxima block_maxima(double value)
{
    __shared__ double of_warps[WARP];
    const unsigned lane = threadIdx.x % WARP;
    const unsigned warp = threadIdx.x / WARP;
    value = running_maximum_in_warp(value);
    __syncthreads();
    if (lane == WARP - 1) {
        of_warps[warp] = value;
    }
    __syncthreads();
    const double warps =
        running_maximum_in_warp(lane < blockDim.x / WARP ? of_warps[lane] : -INFINITY);
    const double before = __shfl_sync(ALL_LANES, warps, warp - 1);
    return {warp ? fmax(value, before) : value, __shfl_sync(ALL_LANES, warps, WARP - 1)};
}
