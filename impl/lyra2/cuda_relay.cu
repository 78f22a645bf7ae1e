/* The proof of work at one thread a hash, with two warps taking turns at each set of matrices.
 *
 * Shared memory holds the matrices of only four warps, one for each scheduler, and a lone warp
 * leaves its scheduler idle at every wait. But 36 of a hash's 68 rounds need no matrix. So a block
 * has two teams of warps: while one fills and wanders, the other finishes its previous hashes and
 * absorbs its next, and then they change places. A state never leaves its registers.
 *
 * The team without the matrices also fills row 0, in registers, which makes the two tasks nearly
 * equal in length.
 */
#include "lyra2/cuda_pow_matrix.cuh"

enum {
    TEAMS = 2,
    /* One for each scheduler, so that warps which share matrices also share a scheduler. */
    MAX_TEAM_WARPS = 4,
    MAX_THREADS = TEAMS * MAX_TEAM_WARPS * WARP,
    WARP_BYTES = WARP_STRIDE * sizeof(uint4),
};

/* A block takes a tile of one team's size at every turn. It is absorbed in that turn, has the
 * matrices in the next, and is finished in the one after. */
template <bool INDIRECT>
static __global__ void __launch_bounds__(MAX_THREADS, 1) relay(const lyra2_job job)
{
    extern __shared__ uint4 matrices[];
    const int team_size = blockDim.x / TEAMS;
    const int team = threadIdx.x / team_size;
    const int member = threadIdx.x % team_size;
    uint4 *m = matrices + member / WARP * WARP_STRIDE + member % WARP;
    const int64_t stride = int64_t(gridDim.x) * team_size;
    const int64_t first = int64_t(blockIdx.x) * team_size;
    await_previous_kernel();

    sponge s = {};
    row latest = {};
    int turn = 0;
    for (int64_t tile = first; tile - 2 * stride < job.batch; tile += stride, turn++) {
        const int64_t hash = tile + member;
        if (turn % TEAMS == team) {
            /* The input arrives while the previous hash is being finished. */
            const sponge next = pow_load(job, smaller(hash, job.batch - 1));
            if (turn >= 2) {
                permute_fully(s);
                if (hash - 2 * stride < job.batch) {
                    pow_store(s, job, hash - 2 * stride);
                }
            }
            s = next;
            if (tile < job.batch) {
                pow_absorb(s, job);
                latest = first_row(s);
            }
        } else if (turn >= 1 && tile - stride < job.batch) {
            fill_and_wander<INDIRECT>(s, latest, m);
        }
        __syncthreads();
    }
}

void lyra2_relay(assay_context *context, const lyra2_job *job)
{
    if (!is_proof_of_work(job)) {
        lyra2_quads(context, job);
        return;
    }
    const int fitting = context->gpu.shared_bytes / WARP_BYTES;
    const int team_warps = smaller(MAX_TEAM_WARPS, larger(fitting, 1));
    const int64_t tiles = divide_up(job->batch, team_warps * WARP);
    launch(context, job->shape.version == ASSAY_LYRA2_V3 ? relay<true> : relay<false>,
           {dim3(smaller(tiles, context->gpu.multiprocessors)), dim3(TEAMS * team_warps * WARP),
            team_warps * WARP_BYTES},
           *job);
}
