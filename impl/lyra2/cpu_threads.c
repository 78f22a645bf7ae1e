#include "lyra2/cpu_threads.h"

#include "core/cpu.h"

enum {
    /* Keeps threads' matrices out of reach of each other's prefetchers. */
    PAGE = 4096,
    CYCLES_A_ROUND = 16, /* roughly, for each hash */
};

static double rough_rounds(const lyra2_job *job)
{
    const assay_lyra2_parameters shape = job->shape;
    const int64_t permutations = job->blocks + divide_up(shape.length, CELL_BYTES);
    return (double)(shape.rows * shape.cols) * (double)(shape.time + 1) +
           (double)permutations * FULL_ROUNDS;
}

static void hash_range(const lyra2_job *job, int64_t first, int64_t end, int width,
                       group_hasher *hash, void *memory)
{
    for (; first < end; first += width) {
        const group g = {job, first, (int)smaller(width, job->batch - first)};
        (g.count > 1 ? hash : lyra2_hash_alone)(g, memory);
    }
}

void lyra2_on_threads(assay_context *context, const lyra2_job *job, int lanes, group_hasher *hash)
{
    const int64_t bytes = matrix_stride(job);
    const int64_t at_once = smaller(job->batch, larger(MATRIX_BUDGET / bytes, 1));
    const double cycles = (double)job->batch * rough_rounds(job) * CYCLES_A_ROUND;
    const int threads = (int)smaller(cpu_threads_for(context, cycles), at_once);
    /* Lanes stay empty before threads stay idle. */
    const int width = (int)smaller(lanes, at_once == job->batch ? divide_up(at_once, threads)
                                                                : at_once / threads);
    const int64_t thread_bytes =
        round_up(bytes * (suits_interleaving(job, lanes) ? lanes : width), PAGE) + PAGE;
    uint8_t *memory = workspace_take(context, ON_HOST, threads * thread_bytes);
    if (!memory) {
        return;
    }
    /* Even a team of one costs a third of a short hash. */
    if (threads == 1) {
        hash_range(job, 0, job->batch, width, hash, memory);
        return;
    }
    const int64_t groups = divide_up(job->batch, width);
#pragma omp parallel for schedule(static, 1) num_threads(context_threads(context))
    for (int thread = 0; thread < threads; thread++) {
        hash_range(job, groups * thread / threads * width, groups * (thread + 1) / threads * width,
                   width, hash, memory + thread * thread_bytes);
    }
}
