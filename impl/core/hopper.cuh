/* Hopper's asynchronous machinery, as small named functions. Needs sm_90a. */
#pragma once

#include <cuda.h>
#include <stdint.h>

#define HOPPER static __device__ __forceinline__

HOPPER uint32_t shared_address(const void *pointer)
{
    return uint32_t(__cvta_generic_to_shared(pointer));
}

/* The same pointer, which the compiler now has to keep. Left alone it works a shared address out
 * anew at each use, from a special register that is slow to read. */
HOPPER void *shared_pointer_kept(void *pointer)
{
    return __cvta_shared_to_generic(__shfl_sync(0xFFFFFFFF, shared_address(pointer), 0));
}

HOPPER void cluster_sync()
{
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

/* Barriers in shared memory. A phase ends after its arrivals, and any bytes it was told
 * to expect. */

HOPPER void barrier_init(uint64_t *barrier, int arrivals)
{
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(barrier)),
                 "r"(arrivals));
}

HOPPER void barrier_publish_inits()
{
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
}

HOPPER void barrier_arrive_expecting(uint64_t *barrier, int bytes)
{
    asm volatile(
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(barrier)),
        "r"(bytes)
        : "memory");
}

/* Arrives at the barrier with this address in one block of the cluster. */
HOPPER void barrier_arrive_in(uint64_t *barrier, unsigned block)
{
    asm volatile(
        "{ .reg .b32 remote;"
        "  mapa.shared::cluster.u32 remote, %0, %1;"
        "  mbarrier.arrive.shared::cluster.b64 _, [remote]; }" ::"r"(shared_address(barrier)),
        "r"(block)
        : "memory");
}

HOPPER void barrier_wait(uint64_t *barrier, unsigned parity)
{
    asm volatile("{ .reg .pred done;"
                 "  retry: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;"
                 "  @!done bra retry; }" ::"r"(shared_address(barrier)),
                 "r"(parity)
                 : "memory");
}

/* TMA. What lies outside the tensor arrives as zeros. */

HOPPER void tensor_map_prefetch(const CUtensorMap *map)
{
    asm volatile("prefetch.tensormap [%0];" ::"l"(map) : "memory");
}

HOPPER void tile_load(void *to, const CUtensorMap *map, int x, int y, uint64_t *barrier)
{
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%1, {%2, %3}], [%4];" ::"r"(shared_address(to)),
                 "l"(map), "r"(x), "r"(y), "r"(shared_address(barrier))
                 : "memory");
}

/* The same, to this address and this barrier in every block of the cluster. */
HOPPER void tile_broadcast(void *to, const CUtensorMap *map, int x, int y, uint64_t *barrier,
                           int blocks)
{
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(shared_address(to)),
                 "l"(map), "r"(x), "r"(y), "r"(shared_address(barrier)),
                 "h"(uint16_t((1 << blocks) - 1))
                 : "memory");
}

/* Warpgroup products. */

enum { SWIZZLE_BYTES = 128, SWIZZLE_ALIGNMENT = 8 * SWIZZLE_BYTES };

/* Names an operand whose rows are SWIZZLE_BYTES long, as TMA's swizzle lays
 * them out. */
HOPPER uint64_t descriptor_at(uint32_t address_in_vectors)
{
    constexpr uint64_t LAYOUT =
        uint64_t(1) << 62 | uint64_t(SWIZZLE_ALIGNMENT / 16) << 32 | 1 << 16;
    return LAYOUT | address_in_vectors;
}

HOPPER uint64_t operand_descriptor(const void *tile)
{
    return descriptor_at((shared_address(tile) & 0x3FFFF) / 16);
}

/* A warpgroup that needs few registers a thread hands them to those that need many. */
template <int REGISTERS>
HOPPER void registers_shrink()
{
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(REGISTERS));
}

template <int REGISTERS>
HOPPER void registers_grow()
{
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(REGISTERS));
}

/* Lets products that follow a barrier see this thread's ordinary stores to shared memory. */
HOPPER void publish_to_wgmma()
{
#if __CUDA_ARCH__ == 900
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
}

HOPPER void wgmma_begin()
{
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

HOPPER void wgmma_commit()
{
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

template <int PENDING>
HOPPER void wgmma_wait()
{
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(PENDING) : "memory");
}

/* Waits for all products, and keeps the compiler from reading these sums any sooner. */
template <int COUNT>
HOPPER void wgmma_finish(uint32_t (&sums)[COUNT])
{
    wgmma_wait<0>();
#pragma unroll
    for (int i = 0; i < COUNT; i++) {
        asm volatile("" : "+r"(sums[i])::"memory");
    }
}

#define SUMS_4(i) "+r"(sums[i]), "+r"(sums[i + 1]), "+r"(sums[i + 2]), "+r"(sums[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS_64(i) SUMS_16(i), SUMS_16(i + 16), SUMS_16(i + 32), SUMS_16(i + 48)

/* sums (64 × 256) = popcount(a & b) over 256 bits, plus the old sums if `accumulate`. */
HOPPER void wgmma_popcount(uint32_t (&sums)[128], uint64_t a, uint64_t b, bool accumulate)
{
    asm volatile(
        "{ .reg .pred keep; setp.ne.b32 keep, %130, 0;"
        "wgmma.mma_async.sync.aligned.m64n256k256.s32.b1.b1.and.popc {"
        "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, "
        "%19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, "
        "%36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, "
        "%53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63, %64, %65, %66, %67, %68, %69, "
        "%70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, %81, %82, %83, %84, %85, %86, "
        "%87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, %98, %99, %100, %101, %102, "
        "%103, %104, %105, %106, %107, %108, %109, %110, %111, %112, %113, %114, %115, %116, "
        "%117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127 "
        "}, %128, %129, keep; }"
        : SUMS_64(0), SUMS_64(64)
        : "l"(a), "l"(b), "r"(int(accumulate)));
}

/* The same for 64 × 128, 64 × 64 and 64 × 32. */
HOPPER void wgmma_popcount(uint32_t (&sums)[64], uint64_t a, uint64_t b, bool accumulate)
{
    asm volatile(
        "{ .reg .pred keep; setp.ne.b32 keep, %66, 0;"
        "wgmma.mma_async.sync.aligned.m64n128k256.s32.b1.b1.and.popc {"
        "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, "
        "%19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, "
        "%36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, "
        "%53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63 "
        "}, %64, %65, keep; }"
        : SUMS_64(0)
        : "l"(a), "l"(b), "r"(int(accumulate)));
}

HOPPER void wgmma_popcount(uint32_t (&sums)[32], uint64_t a, uint64_t b, bool accumulate)
{
    asm volatile(
        "{ .reg .pred keep; setp.ne.b32 keep, %34, 0;"
        "wgmma.mma_async.sync.aligned.m64n64k256.s32.b1.b1.and.popc {"
        "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, "
        "%19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31 "
        "}, %32, %33, keep; }"
        : SUMS_16(0), SUMS_16(16)
        : "l"(a), "l"(b), "r"(int(accumulate)));
}

HOPPER void wgmma_popcount(uint32_t (&sums)[16], uint64_t a, uint64_t b, bool accumulate)
{
    asm volatile("{ .reg .pred keep; setp.ne.b32 keep, %18, 0;"
                 "wgmma.mma_async.sync.aligned.m64n32k256.s32.b1.b1.and.popc {"
                 "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15 "
                 "}, %16, %17, keep; }"
                 : SUMS_16(0)
                 : "l"(a), "l"(b), "r"(int(accumulate)));
}
