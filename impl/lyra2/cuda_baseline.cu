/* The established method for the proof of work: three launches, with four lanes a hash and the
 * matrix in shared memory for the middle one, and every size known to the compiler. */
#include "lyra2/cuda_pow.cuh"
#include "lyra2/cuda_quads.cuh"

static __global__ void __launch_bounds__(END_THREADS) absorb(lyra2_job job, state_array states)
{
    const int64_t hash = thread_index();
    await_previous_kernel();
    if (hash < job.batch) {
        sponge s = pow_load(job, hash);
        pow_absorb(s, job);
        store_sponge(states, hash, s);
    }
}

template <bool INDIRECT>
static __global__ void __launch_bounds__(WARP)
    work_matrix(assay_lyra2_parameters, state_array states, uint64_t *)
{
    __shared__ uint64_t matrices[POW_ROWS * POW_COLS * SHARE_WORDS * WARP];
    await_previous_kernel();
    fill_and_wander(states, shared_matrix{matrices + threadIdx.x, POW_ROWS, POW_COLS}, 1, INDIRECT);
}

static __global__ void __launch_bounds__(END_THREADS) finish(lyra2_job job, state_array states)
{
    const int64_t hash = thread_index();
    await_previous_kernel();
    if (hash < job.batch) {
        sponge s = load_sponge(states, hash);
        permute_fully(s);
        pow_store(s, job, hash);
    }
}

void lyra2_baseline(assay_context *context, const lyra2_job *job)
{
    if (!is_proof_of_work(job)) {
        context_fail(context, ASSAY_UNAVAILABLE,
                     "cuda-baseline takes only time 1, 4 × 4 cells, and passwords, salts and "
                     "digests of 32 bytes that are aligned to 16");
        return;
    }
    const auto middle =
        job->shape.version == ASSAY_LYRA2_V3 ? work_matrix<true> : work_matrix<false>;
    launch_in_parts(context, job, {absorb, middle, finish, 0, MOST_STATES});
}
