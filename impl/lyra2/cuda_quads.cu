/* Any parameters, with the matrices in shared memory while a warp's fit, and then in global. */
#include "lyra2/cuda_quads.cuh"

enum {
    /* On a multiprocessor, with matrices in global memory. More would have too few registers. */
    GLOBAL_WARPS = 24,
};

static __global__ void __launch_bounds__(END_THREADS)
    absorb(const __grid_constant__ lyra2_job job, state_array states)
{
    const int64_t hash = thread_index();
    await_previous_kernel();
    if (hash >= job.batch) {
        return;
    }
    sponge s = fresh_sponge();
    for (int64_t block = 0; block < job.blocks; block++) {
#pragma unroll
        for (int j = 0; j < BLOCK_WORDS; j++) {
            const int64_t word = block * job.block_stride + j;
            s.word[j] ^= own_input(&job, hash, word) | common_input(&job, word);
        }
        permute_fully(s);
    }
    store_sponge(states, hash, s);
}

static __global__ void __launch_bounds__(WARP)
    work_in_shared(assay_lyra2_parameters shape, state_array states, uint64_t *)
{
    extern __shared__ uint64_t matrices[];
    await_previous_kernel();
    const shared_matrix m = {matrices + threadIdx.x, uint32_t(shape.rows), int(shape.cols)};
    fill_and_wander(states, m, shape.time, shape.version == ASSAY_LYRA2_V3);
}

static __global__ void __launch_bounds__(WARP, GLOBAL_WARPS)
    work_in_global(assay_lyra2_parameters shape, state_array states, uint64_t *matrices)
{
    const int64_t hash = thread_index() / QUAD;
    await_previous_kernel();
    uint64_t *own = matrices + hash * shape.rows * shape.cols * CELL_WORDS + threadIdx.x % QUAD;
    const global_matrix m = {own, uint32_t(shape.rows), shape.cols, hash >= states.count};
    fill_and_wander(states, m, shape.time, shape.version == ASSAY_LYRA2_V3);
}

static __global__ void __launch_bounds__(END_THREADS)
    finish(const __grid_constant__ lyra2_job job, state_array states)
{
    const int64_t hash = thread_index();
    await_previous_kernel();
    if (hash >= job.batch) {
        return;
    }
    sponge s = load_sponge(states, hash);
    for (int64_t word = 0; 8 * word < job.shape.length; word += CELL_WORDS) {
        permute_fully(s);
#pragma unroll
        for (int j = 0; j < CELL_WORDS; j++) {
            put_digest(&job, hash, word + j, s.word[j]);
        }
    }
}

/* A part is what the GPU can run at once, so the matrices stay in its cache if they can. */
void lyra2_quads_in_global(assay_context *context, const lyra2_job *job)
{
    const int64_t resident = context->gpu.multiprocessors * GLOBAL_WARPS * WARP_HASHES;
    const int64_t affordable = larger(MATRIX_BUDGET / matrix_bytes(job), 1);
    const int64_t parts = divide_up(job->batch, smaller(resident, affordable));
    const int64_t part = divide_up(job->batch, parts);
    void *matrices = workspace_take(context, ON_DEVICE, part * matrix_bytes(job));
    launch_in_parts(context, job,
                    {absorb, work_in_global, finish, 0, part, static_cast<uint64_t *>(matrices)});
}

void lyra2_quads(assay_context *context, const lyra2_job *job)
{
    const int64_t bytes = WARP_HASHES * matrix_bytes(job);
    if (bytes > context->gpu.shared_bytes) {
        lyra2_quads_in_global(context, job);
    } else {
        launch_in_parts(context, job, {absorb, work_in_shared, finish, int(bytes), MOST_STATES});
    }
}
