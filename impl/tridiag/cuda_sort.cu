/* Putting the values in order on the GPU, with a block for each matrix. Warps may end in
 * overlapping brackets, and a running maximum restores the order, as on the CPU. */
#include "tridiag/cuda_launch.cuh"
#include "tridiag/cuda_scan.cuh"
#include "tridiag/methods.h"

static __global__ void __launch_bounds__(MAX_THREADS)
    sort_and_pad(const __grid_constant__ tridiag_job job)
{
    await_previous_kernel();
    const index_range range = range_of(&job, blockIdx.x);
    double earlier = -INFINITY;
    for (int64_t first = 0; first < job.capacity; first += blockDim.x) {
        const int64_t i = first + threadIdx.x;
        const int64_t at = blockIdx.x * job.capacity + i;
        const maxima found = block_maxima(
            i < range.wanted ? fmax(earlier, real_at(job.values, job.t.type, at)) : earlier);
        if (i < job.capacity) {
            set_real(job.values, job.t.type, at, i < range.wanted ? found.so_far : NAN);
        }
        earlier = found.overall;
    }
    if (threadIdx.x == 0) {
        record_range(&job, blockIdx.x, range);
    }
}

void tridiag_sort_cuda(assay_context *context, const tridiag_job *job)
{
    launch(context, sort_and_pad, shape_for_matrices(*job, job->capacity), *job);
}
