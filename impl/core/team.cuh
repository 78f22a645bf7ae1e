/* A team: some blocks of a grid that work on one job, and wait for each other between its steps.
 * Teams of more than one block need a cooperative launch. */
#pragma once

#include "core/launch.cuh"

struct team {
    unsigned rank, size;
    /* Zero before the launch. Each barrier's arrivals add up to the top bit, so that flips when
     * the last block arrives, and the rest is zero again. */
    uint32_t *counter;

    /* The result is for wait(). */
    __device__ uint32_t arrive() const
    {
        __syncthreads();
        if (size == 1 || threadIdx.x != 0) {
            return 0;
        }
        __threadfence();
        return atomicAdd(counter, rank == 0 ? PHASE - (size - 1) : 1);
    }

    __device__ void wait(uint32_t arrival) const
    {
        if (size == 1) {
            return;
        }
        if (threadIdx.x == 0) {
            while (!((load_acquire(counter) ^ arrival) & PHASE)) {
            }
        }
        __syncthreads();
    }

    __device__ void sync() const
    {
        wait(arrive());
    }

  private:
    static constexpr uint32_t PHASE = 0x80000000;

    static __device__ uint32_t load_acquire(const uint32_t *address)
    {
        uint32_t value;
        asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(value) : "l"(address) : "memory");
        return value;
    }
};

static __device__ __forceinline__ team block_alone()
{
    return {0, 1, nullptr};
}
