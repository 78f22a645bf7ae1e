/* Launching kernels on a context's stream.
 *
 * On Hopper a kernel is allowed to start while the one before it is still running, which hides most
 * of the gap between short kernels. So every kernel calls `await_previous_kernel` before it touches
 * global memory.
 */
#pragma once

#include "core/context.h"

#include <cuda_runtime.h>

enum : unsigned { WARP = 32, ALL_LANES = 0xFFFFFFFF };
enum { WARPGROUP = 4 * WARP };

/* Blocks that start early go wherever there is room, and may share a multiprocessor while others
 * stay idle. So a kernel holds the next one back if that has only a block for each. */
enum next_kernel { MAY_START, HELD_BACK };

static __device__ __forceinline__ void
await_previous_kernel([[maybe_unused]] next_kernel next = MAY_START)
{
#if __CUDA_ARCH__ == 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
    if (next == MAY_START) {
        asm volatile("griddepcontrol.launch_dependents;");
    }
#endif
}

/* The shuffle tells the compiler that the lanes agree, and so stay together. */
static __device__ __forceinline__ int own_warp()
{
    return __shfl_sync(ALL_LANES, threadIdx.x / WARP, 0);
}

/* The same value, which the compiler now keeps in registers. It would otherwise work it out anew
 * inside a short loop, at several times the loop's own cost. */
template <class Value>
static __device__ __forceinline__ Value kept(Value value)
{
    if constexpr (sizeof value == sizeof(uint64_t)) {
        asm volatile("" : "+l"(value));
    } else {
        asm volatile("" : "+r"(value));
    }
    return value;
}

static inline cudaStream_t stream_of(const assay_context *context)
{
    return static_cast<cudaStream_t>(context->stream);
}

static inline bool cuda_check(assay_context *context, cudaError_t error)
{
    if (error == cudaSuccess) {
        return true;
    }
    cudaGetLastError();
    if (error == cudaErrorUnsupportedPtxVersion) {
        return context_fail(context, ASSAY_UNAVAILABLE,
                            "the NVIDIA driver is too old to compile this build's PTX for the "
                            "GPU; update it, or build with an older toolkit");
    }
    return context_fail(context, ASSAY_DEVICE_ERROR, "CUDA: %s", cudaGetErrorString(error));
}

struct launch_shape {
    dim3 grid, block;
    int shared_bytes = 0;
    bool cooperative = false; /* the kernel synchronises its whole grid */
    int shared_limit = 0;     /* the most that any launch of the kernel takes, if that is more */
};

/* What each of so many blocks on one multiprocessor may have. */
static inline int shared_bytes_for_each(assay_context *context, int blocks)
{
    /* CUDA keeps this much for itself in every block. */
    constexpr int RESERVED_BYTES = 1024;
    return (context->gpu.shared_bytes + RESERVED_BYTES) / blocks - RESERVED_BYTES;
}

/* Among how many blocks, up to `most`, to share each of some jobs, so that the waves of `resident`
 * blocks are few and nearly full. */
static inline int ways_to_share(int jobs, int most, int resident)
{
    constexpr int MAX_WAVES = 8;
    int ways = 1;
    for (int waves = 1; waves <= MAX_WAVES && ways < most; waves++) {
        ways = min(max(waves * resident / jobs, 1), most);
        if (10 * int64_t(jobs) * ways >= 9 * round_up(int64_t(jobs) * ways, resident)) {
            break;
        }
    }
    return ways;
}

/* For a kernel whose shared memory is all dynamic, and varies from call to call. Its limit belongs
 * to the whole process, so a small launch must not lower it under another thread's large one. */
static inline launch_shape varying_shape(assay_context *context, dim3 grid, dim3 block,
                                         int64_t shared_bytes)
{
    return {grid, block, int(shared_bytes), false, context->gpu.shared_bytes};
}

/* How many blocks of a kernel one multiprocessor holds at once; at least one. */
template <class Kernel>
static int resident_blocks(assay_context *context, Kernel kernel, int threads, int shared_bytes)
{
    int blocks = 0;
    cuda_check(context, cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                             shared_bytes));
    cuda_check(context, cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads,
                                                                      shared_bytes));
    return max(blocks, 1);
}

template <class... Parameters, class... Arguments>
static void launch(assay_context *context, void (*kernel)(Parameters...), launch_shape shape,
                   Arguments... arguments)
{
    /* A block gets more shared memory than this only if it asks. */
    constexpr int DEFAULT_SHARED_BYTES = 48 << 10;
    if (shape.shared_bytes > context->gpu.shared_bytes) {
        context_fail(context, ASSAY_UNAVAILABLE,
                     "a kernel needs %d bytes of shared memory, but the GPU gives a block %d",
                     shape.shared_bytes, context->gpu.shared_bytes);
    }
    if (failed(context)) {
        return;
    }
    if (shape.shared_bytes > DEFAULT_SHARED_BYTES) {
        cuda_check(context,
                   cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                        larger(shape.shared_bytes, shape.shared_limit)));
    }
    cudaLaunchAttribute attributes[2] = {};
    attributes[0].id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attributes[0].val.programmaticStreamSerializationAllowed =
        context->gpu.capability == 90 && !shape.cooperative;
    attributes[1].id = cudaLaunchAttributeCooperative;
    attributes[1].val.cooperative = shape.cooperative;
    const cudaLaunchConfig_t config = {.gridDim = shape.grid,
                                       .blockDim = shape.block,
                                       .dynamicSmemBytes = size_t(shape.shared_bytes),
                                       .stream = stream_of(context),
                                       .attrs = attributes,
                                       .numAttrs = 2};
    cuda_check(context, cudaLaunchKernelEx(&config, kernel, arguments...));
}
