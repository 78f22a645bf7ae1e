/* What the kernels with a block for each matrix share. */
#pragma once

#include "det/cuda_real.cuh"

struct attempt {
    wide_real det;
    int least_pivot; /* its exponent */
};

/* Every thread gets the answer. */
static __device__ __forceinline__ bool has_uneven_rows(const int *row_exponents, int n)
{
    exponent_range range;
    ROLLED
    for (int row = threadIdx.x % WARP; row < n; row += WARP) {
        range.include(row_exponents[row]);
    }
    return range.is_uneven<WARP>();
}

/* Every lane gets the product of all the lanes' parts. */
static __device__ __forceinline__ attempt product_over_warp(const pivot_product<double> &part)
{
    wide_real det = {part.mantissa(), __reduce_add_sync(ALL_LANES, part.exponent)};
    for (int distance = 1; distance < WARP; distance *= 2) {
        det.mantissa *= __shfl_xor_sync(ALL_LANES, det.mantissa, distance);
    }
    return {det, __reduce_min_sync(ALL_LANES, part.least_exponent())};
}

/* Launches a block for each matrix, with a thread for each row. If the blocks need `workspace_each`
 * bytes, they go a multiprocessor's worth at a time. The kernel also gets the index of its first
 * matrix, and the workspace. */
template <class Kernel, class... Arguments>
static void launch_blocks(assay_context *context, Kernel kernel, const det_job *job,
                          int64_t shared_bytes, int64_t workspace_each, Arguments... arguments)
{
    const assay_matrices &a = job->a;
    const int64_t at_once =
        smaller(a.batch, workspace_each ? context->gpu.multiprocessors : INT32_MAX);
    void *in_global =
        workspace_each ? workspace_take(context, ON_DEVICE, at_once * workspace_each) : nullptr;
    for (int64_t first = 0; first < a.batch; first += at_once) {
        launch(context, kernel,
               varying_shape(context, smaller(at_once, a.batch - first), round_up(a.n, WARP),
                             shared_bytes),
               *job, first, in_global, arguments...);
    }
}
