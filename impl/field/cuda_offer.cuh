/* Choosing a pivot among the rows that a block's threads hold. */
#pragma once

#include "core/launch.cuh"

/* An offer is a thread's number, with the inverse of its entry in the low byte. The lowest wins. */
constexpr uint32_t NO_OFFER = UINT32_MAX;

static __device__ __forceinline__ uint32_t make_offer(unsigned inverse)
{
    return threadIdx.x << 8 | inverse;
}

static __device__ __forceinline__ unsigned offering_thread(uint32_t offer)
{
    return offer >> 8;
}

static __device__ __forceinline__ unsigned offered_inverse(uint32_t offer)
{
    return offer & 0xFF;
}

/* Whether this thread's row is its warp's first to qualify, where LANES threads hold a row. */
template <int LANES>
static __device__ __forceinline__ bool is_first_in_warp(bool qualifies)
{
    const unsigned earlier_lanes = (1U << (threadIdx.x % WARP / LANES * LANES)) - 1;
    return (__ballot_sync(ALL_LANES, qualifies) & earlier_lanes) == 0 && qualifies;
}
