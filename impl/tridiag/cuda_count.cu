/* Counting at given shifts on the GPU, with a warp for every 32 shifts of a matrix. */
#include "tridiag/cuda_count.cuh"
#include "tridiag/methods.h"

static __global__ void __launch_bounds__(BLOCK_THREADS)
    count_at_shifts(const __grid_constant__ tridiag_job job, int64_t parts)
{
    await_previous_kernel();
    const warp_task task = own_task(parts);
    if (task.index < job.t.batch) {
        const int64_t which = smaller(task.part * WARP + threadIdx.x % WARP, job.shift_count - 1);
        const double x = scaled_shift(&job.facts[task.index], shift_at(&job, which));
        record_count(&job, task.index, which,
                     count_by_pivots(job, task.index, x, job.by_value ? -DBL_MIN : DBL_MIN).count);
    }
}

void tridiag_count_cuda(assay_context *context, const tridiag_job *job)
{
    const int64_t parts = divide_up(job->shift_count, WARP);
    launch(context, count_at_shifts, shape_for_tasks(*job, parts), *job, parts);
}
