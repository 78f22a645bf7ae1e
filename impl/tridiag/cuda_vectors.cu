/* Eigenvectors on the GPU, by the method of vectors.h: a thread finds each, and a warp finishes it.
 *
 * Threads never wait for each other, and those of a warp may have different matrices.
 */
#include "tridiag/cuda_launch.cuh"
#include "tridiag/cuda_scan.cuh"
#include "tridiag/finish.h"
#include "tridiag/methods.h"
#include "tridiag/twist.h"

enum { FINISH_THREADS = 256, SOLVE_THREADS = 4 * WARP, SOLVE_BLOCKS = 3 };
enum { LEAST_LEVEL_BYTES = 512 /* a thread */, MOST_LEVEL_BYTES = 32 << 20 /* in all */ };
static_assert(int(LEVEL_STRIDE) == WARP);

static __global__ void __launch_bounds__(MAX_THREADS)
    make_rows(const __grid_constant__ tridiag_job job,
              const __grid_constant__ vector_workspace space)
{
    await_previous_kernel(HELD_BACK);
    if (!job.facts[blockIdx.x].finite) {
        return;
    }
    double earlier = 0;
    for (int64_t first = 0; first < space.row_count; first += blockDim.x) {
        const int64_t position = smaller(first + threadIdx.x, space.row_count - 1);
        recurrence_row row = make_row(&job, &space, blockIdx.x, blockIdx.y, position);
        const maxima starts = block_maxima(fmax(earlier, double(row.block_start)));
        row.block_start = int64_t(starts.so_far);
        if (position == first + threadIdx.x) {
            rows_of(&space, blockIdx.x, blockIdx.y)[position] = row;
        }
        earlier = starts.overall;
    }
}

static __global__ void __launch_bounds__(SOLVE_THREADS, SOLVE_BLOCKS)
    solve_vectors(const __grid_constant__ tridiag_job job,
                  const __grid_constant__ vector_workspace space)
{
    await_previous_kernel(HELD_BACK);
    const int64_t thread = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
    const int lane = threadIdx.x % WARP;
    const group_scratch scratch = {space.checkpoints + thread * space.segments,
                                   space.levels + (thread - lane) * space.segment_rows + lane};
    for (int64_t task = thread; task < job.t.batch * job.capacity; task += gridDim.x * blockDim.x) {
        const int64_t index = task / job.capacity;
        const vector_group group = {index, task % job.capacity, range_of(&job, index)};
        if (group.position < group.range.wanted) {
            solve_group(&job, &space, scratch, &group);
        }
    }
}

/* A thread has a first component, or a warp the chain that starts with its vector. */
static __global__ void __launch_bounds__(FINISH_THREADS)
    finish_vectors(const __grid_constant__ tridiag_job job,
                   const __grid_constant__ vector_workspace space)
{
    await_previous_kernel();
    const int64_t task = (int64_t(blockIdx.x) * FINISH_THREADS + threadIdx.x) / sharers_of(&job);
    const int64_t index = task / job.capacity;
    if (index < job.t.batch) {
        finish_chain(&job, &space, index, task % job.capacity, false);
    }
}

void tridiag_vectors_cuda(assay_context *context, const tridiag_job *job)
{
    const int64_t tasks = job->t.batch * job->capacity;
    const int multiprocessors = context->gpu.multiprocessors;
    /* A few warps are spread over the multiprocessors, whose stores they would otherwise share. */
    const int threads =
        int(smaller(round_up(divide_up(tasks, multiprocessors), WARP), SOLVE_THREADS));
    const int64_t blocks = smaller(divide_up(tasks, threads), SOLVE_BLOCKS * multiprocessors);
    /* Levels may take as much memory as the vectors do, as long as they stay in L2. */
    const int64_t spare_bytes =
        smaller(MOST_LEVEL_BYTES, larger(blocks * threads * LEAST_LEVEL_BYTES,
                                         tasks * job->components * sizeof(double)));
    const vector_workspace space =
        take_vector_workspace(context, ON_DEVICE, job, blocks * threads, spare_bytes);
    launch(context, make_rows, shape_for_matrices(*job, space.row_count, DIRECTIONS), *job, space);
    launch(context, solve_vectors, {dim3(blocks), dim3(threads)}, *job, space);
    launch(context, finish_vectors,
           {dim3(divide_up(tasks * sharers_of(job), FINISH_THREADS)), dim3(FINISH_THREADS)}, *job,
           space);
}
