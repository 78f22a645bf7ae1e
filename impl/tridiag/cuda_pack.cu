/* Packing on the GPU, with a block for each matrix, or a thread for each tiny one. */
#include "tridiag/cuda_launch.cuh"
#include "tridiag/cuda_scan.cuh"
#include "tridiag/methods.h"
#include "tridiag/pack.h"

static __global__ void __launch_bounds__(MAX_THREADS)
    pack_matrices(const __grid_constant__ tridiag_job job)
{
    await_previous_kernel();
    double largest = 0;
    for (int64_t row = threadIdx.x; row < job.t.n; row += blockDim.x) {
        largest = fmax(largest, row_magnitude(&job.t, blockIdx.x, row));
    }
    largest = block_maxima(largest).overall;
    const int exponent = exponent_for(largest);
    double low = INFINITY;
    double high = -INFINITY;
    for (int64_t row = threadIdx.x; row < job.packed_rows; row += blockDim.x) {
        pack_row(&job, blockIdx.x, row, exponent, &low, &high);
    }
    low = -block_maxima(-low).overall;
    high = block_maxima(high).overall;
    if (threadIdx.x == 0) {
        record_facts(&job, blockIdx.x, largest, low, high);
        if (blockIdx.x == 0) {
            job.rows[job.t.batch * job.packed_rows] = {};
        }
    }
}

static __global__ void pack_tiny_matrices(const __grid_constant__ tridiag_job job)
{
    await_previous_kernel();
    if (own_item() < job.t.batch) {
        pack_matrix(&job, own_item());
    }
}

void tridiag_pack_cuda(assay_context *context, const tridiag_job *job)
{
    if (job->packed_rows % CHUNK_ROWS) {
        launch(context, pack_tiny_matrices, shape_for_items(job->t.batch), *job);
    } else {
        launch(context, pack_matrices, shape_for_matrices(*job, job->t.n), *job);
    }
}
