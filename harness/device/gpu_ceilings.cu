/* What the GPU can do at best: arithmetic with its operands at hand, and a plain copy. */
#include "device/ceilings.h"
#include "device/gpu.h"

#include <cuda_runtime.h>
#include <math.h>

enum { THREADS = 512, ROUNDS = 4096, BURSTS = 8, MMA_CHAINS = 8, FMA_CHAINS = 16 };

/* The products over GF(2) that make one over GF(256). */
enum { PLANE_PRODUCTS = 24 };

/* Operands are noise, since zeros would draw less power and so allow higher clocks. */
static __device__ uint32_t noise(uint32_t index)
{
    return __brev((index + 1) * 0x9E3779B9) * 0x85EBCA6B;
}

static __global__ void __launch_bounds__(THREADS) repeat_mma(uint32_t *sink)
{
    uint32_t sums[MMA_CHAINS][4] = {};
    const uint32_t a = noise(threadIdx.x);
    const uint32_t b = noise(a);
    for (int round = 0; round < ROUNDS; round++) {
#pragma unroll
        for (uint32_t(&s)[4] : sums) {
            asm volatile("mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc "
                         "{%0, %1, %2, %3}, {%4, %5, %5, %4}, {%5, %4}, {%0, %1, %2, %3};"
                         : "+r"(s[0]), "+r"(s[1]), "+r"(s[2]), "+r"(s[3])
                         : "r"(a), "r"(b));
        }
    }
    for (const uint32_t(&s)[4] : sums) {
        atomicXor(sink + threadIdx.x, s[0] ^ s[1] ^ s[2] ^ s[3]);
    }
}

#define SUMS_4(i) "+r"(sums[i]), "+r"(sums[i + 1]), "+r"(sums[i + 2]), "+r"(sums[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)

static __global__ void __launch_bounds__(THREADS) repeat_wgmma([[maybe_unused]] uint32_t *sink)
{
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    /* 128 swizzled rows of 128 bytes serve as both operands. */
    __shared__ __align__(1024) uint32_t tile[128 * 32];
    for (int i = threadIdx.x; i < 128 * 32; i += THREADS) {
        tile[i] = noise(i);
    }
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
    /* The matrix descriptor: a 128-byte swizzle, and 1024 bytes between groups of 8 rows. */
    const uint64_t operand = 0x4000004000010000 | __cvta_generic_to_shared(tile) / 16;
    uint32_t sums[64] = {};
    for (int round = 0; round < ROUNDS; round += 4) {
        asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
        for (int step = 0; step < 4; step++) {
            asm volatile("wgmma.mma_async.sync.aligned.m64n128k256.s32.b1.b1.and.popc {"
                         "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
                         "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, "
                         "%30, %31, %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, "
                         "%44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, "
                         "%58, %59, %60, %61, %62, %63}, %64, %64, 1;"
                         : SUMS_16(0), SUMS_16(16), SUMS_16(32), SUMS_16(48)
                         : "l"(operand + 2 * step));
        }
        asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::
                         : "memory");
    }
    for (uint32_t &sum : sums) {
        asm volatile("" : "+r"(sum)::"memory");
    }
    atomicXor(sink + threadIdx.x, sums[0]);
#endif
}

template <class Real>
static __global__ void __launch_bounds__(THREADS) repeat_fma(uint32_t *sink)
{
    const Real factor = noise(threadIdx.x) * Real(0x1p-32);
    Real chains[FMA_CHAINS];
#pragma unroll
    for (int i = 0; i < FMA_CHAINS; i++) {
        chains[i] = factor + i;
    }
#pragma unroll 16
    for (int round = 0; round < ROUNDS; round++) {
#pragma unroll
        for (Real &chain : chains) {
            chain = fma(chain, factor, factor);
        }
    }
    Real sum = 0;
    for (const Real chain : chains) {
        sum += chain;
    }
    if (sum < 0) { /* never, but the compiler cannot tell */
        *sink = 0;
    }
}

/* The best of several bursts. */
template <class Burst>
static double seconds_of(Burst burst)
{
    double least = INFINITY;
    for (int i = 0; i < BURSTS; i++) {
        gpu_mark_start();
        burst();
        gpu_mark_stop();
        gpu_wait();
        least = fmin(least, gpu_marked_seconds());
    }
    return least;
}

void measure_gpu(machine *here)
{
    const size_t half = 16 * here->gpu.cache_bytes;
    auto *buffer = static_cast<uint32_t *>(gpu_allocate(2 * half));
    if (!buffer) {
        return;
    }
    const auto rate_of = [&](void (*kernel)(uint32_t *), double work_a_thread, int waves = 1) {
        const int blocks = waves * here->gpu.multiprocessors;
        const cudaStream_t stream = static_cast<cudaStream_t>(gpu_stream());
        return work_a_thread * ROUNDS * THREADS * blocks /
               seconds_of([&] { kernel<<<blocks, THREADS, 0, stream>>>(buffer); });
    };
    const double mma = rate_of(repeat_mma, MMA_CHAINS * 16 * 8 * 256 / 32);
    const bool hopper = here->gpu.capability == 90;
    const double best = hopper ? rate_of(repeat_wgmma, 64 * 128 * 256 / 128) : mma;
    const double fp64 = rate_of(repeat_fma<double>, 2 * FMA_CHAINS, 2);
    const double fp32 = rate_of(repeat_fma<float>, 2 * FMA_CHAINS, 4);
    const double copy =
        2.0 * half / seconds_of([&] { gpu_copy(buffer, buffer + half / sizeof *buffer, half); });
    gpu_free(buffer);

    const bool emulated = gpu_emulates_binary_mma(&here->gpu);
    const char *mma_label =
        emulated ? "binary mma.sync, which this GPU emulates" : "binary mma.sync";
    machine_add_ceiling(here, "gf2", ASSAY_MEMORY_CUDA, best, "madd/s",
                        hopper ? "binary wgmma" : mma_label);
    machine_add_ceiling(here, "gf2-mma", ASSAY_MEMORY_CUDA, mma, "madd/s", mma_label);
    machine_add_ceiling(here, "gf256", ASSAY_MEMORY_CUDA, best / PLANE_PRODUCTS, "madd/s",
                        emulated ? "24 emulated products over GF(2)" : "24 products over GF(2)");
    const char *fma_label = "fused multiply-adds, without the tensor cores";
    machine_add_ceiling(here, "fp64", ASSAY_MEMORY_CUDA, fp64, "flop/s", fma_label);
    machine_add_ceiling(here, "fp32", ASSAY_MEMORY_CUDA, fp32, "flop/s", fma_label);
    machine_add_ceiling(here, "memory", ASSAY_MEMORY_CUDA, copy, "B/s",
                        "a copy, counting bytes read and written");
}
