/* The leaves of the blocked elimination: a few strips of one matrix, in one launch. */
#include "field/cuda_strip.cuh"

#include "field/cuda.h"

template <int BITS>
static __global__ void __launch_bounds__(WINDOW_THREADS, 1)
    factor_leaf(const __grid_constant__ strip_job job, const __grid_constant__ field_summary f,
                team_memory *common)
{
    extern __shared__ uint4 shared[];
    auto &s = *reinterpret_cast<strip_memory<BITS> *>(shared);
    const team blocks = {blockIdx.x, gridDim.x, &job.counters->barrier};
    prepare_strips(s, f);
    await_previous_kernel();
    const int taken =
        factor_strips(blocks, s, *common, f, job, job.strip.width, true, job.counters->taken);
    /* Every block has read the old count before the first barrier. */
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        job.counters->taken = taken;
    }
}

/* A leaf saves the launches of the products between its strips, but does them more slowly. */
int cuda_leaf_strips(const assay_context *context, int64_t rows)
{
    constexpr int FEW_BLOCK_ROWS = 128;
    return rows <= FEW_BLOCK_ROWS * context->gpu.multiprocessors ? 4 : 2;
}

void cuda_factor_strip(const algebra *with, const strip_job *job)
{
    /* Four warps with a group each keep a multiprocessor's four tensor cores busy. */
    constexpr int MIN_BLOCK_ROWS = 4 * GROUP;
    assay_context *context = with->context;
    const field *f = with->field;
    const int64_t passes = f->bits == 1 ? 1 : larger(job->strip.width / strip_width(8) - 1, 1);
    const int64_t blocks =
        smaller(divide_up(job->strip.rows, MIN_BLOCK_ROWS) * passes, context->gpu.multiprocessors);
    const int shared_bytes = f->bits == 1 ? sizeof(strip_memory<1>) : sizeof(strip_memory<8>);
    void *common = workspace_take(context, ON_DEVICE, sizeof(team_memory));
    launch(context, f->bits == 1 ? factor_leaf<1> : factor_leaf<8>,
           {.grid = dim3(blocks),
            .block = dim3(WINDOW_THREADS),
            .shared_bytes = shared_bytes,
            .cooperative = true},
           *job, f->summary, static_cast<team_memory *>(common));
}
