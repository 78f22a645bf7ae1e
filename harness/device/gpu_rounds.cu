/* BLAKE2b's round on a state in each thread's registers, with nothing else to do. */
#include "device/ceilings.h"
#include "device/gpu.h"

#include <cuda_runtime.h>

/* A burst takes milliseconds, so the host's clock will do. */
enum { THREADS = 512, ROUNDS = 4096 };

static __device__ uint32_t sink;
static int blocks;

/* Left to itself the compiler may spend more than two shifts on this. */
template <int BITS>
static __device__ __forceinline__ uint64_t rotated(uint64_t x)
{
    const uint32_t halves[] = {uint32_t(x), uint32_t(x >> 32)};
    const uint32_t first = halves[BITS / 32];
    const uint32_t second = halves[1 - BITS / 32];
    return __funnelshift_r(first, second, BITS) | uint64_t(__funnelshift_r(second, first, BITS))
                                                      << 32;
}

static __global__ void __launch_bounds__(THREADS) repeat_round()
{
    uint64_t s[16];
#pragma unroll
    for (int i = 0; i < 16; i++) {
        s[i] = (threadIdx.x + i) * 0x9E3779B97F4A7C15;
    }
#pragma unroll 4
    for (int round = 0; round < ROUNDS; round++) {
#pragma unroll
        for (int i = 0; i < 8; i++) {
            uint64_t &a = s[i % 4];
            uint64_t &b = s[4 + (i + i / 4) % 4];
            uint64_t &c = s[8 + (i + i / 4 * 2) % 4];
            uint64_t &d = s[12 + (i + i / 4 * 3) % 4];
            d = rotated<32>(d ^ (a += b));
            b = rotated<24>(b ^ (c += d));
            d = rotated<16>(d ^ (a += b));
            b = rotated<63>(b ^ (c += d));
        }
    }
    atomicXor(&sink, uint32_t(s[0]));
}

static void burst()
{
    repeat_round<<<blocks, THREADS, 0, static_cast<cudaStream_t>(gpu_stream())>>>();
    gpu_wait();
}

void measure_gpu_rounds(machine *here)
{
    blocks = here->gpu.multiprocessors;
    machine_add_ceiling(here, "blake2b", ASSAY_MEMORY_CUDA,
                        double(blocks) * THREADS * ROUNDS / least_seconds(burst, 1), "rounds/s",
                        "a state in each thread's registers");
}
