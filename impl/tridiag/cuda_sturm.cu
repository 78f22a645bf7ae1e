/* Eigenvalues on the GPU, by the searches of search.h, one in each lane.
 *
 * A warp takes 32 consecutive eigenvalues. Where that would leave schedulers idle it takes at most
 * four, and eight or more lanes share each search.
 */
#include "tridiag/cuda_count.cuh"
#include "tridiag/methods.h"

/* With fewer lanes to a search, interpolation gains more from a pass than sharing does. */
enum { MAX_SHARED_SEARCHES = 4 };

/* The lanes from `first` to `end` have the same bracket. */
struct sharers {
    int first, end;
};

static __device__ __forceinline__ sharers find_sharers(const search &s)
{
    const int lane = threadIdx.x % WARP;
    const bool follows = same_bracket(&s, __shfl_up_sync(ALL_LANES, s.low.x, 1),
                                      __shfl_up_sync(ALL_LANES, s.high.x, 1));
    const uint64_t starts = __ballot_sync(ALL_LANES, !follows) | 1 | uint64_t(1) << WARP;
    return {31 - __clz(uint32_t(starts) & ALL_LANES >> (31 - lane)),
            lane + __ffsll(starts >> (lane + 1))};
}

static __device__ __forceinline__ sample sample_of_lane(sample own, int lane)
{
    return {__shfl_sync(ALL_LANES, own.x, lane), __shfl_sync(ALL_LANES, own.magnitude, lane),
            __shfl_sync(ALL_LANES, own.count, lane)};
}

/* Bisects the sharers' samples for the two that enclose this lane's eigenvalue. */
static __device__ __forceinline__ void narrow(search &s, sample own, sharers group, bool done)
{
    int below = group.first - 1;
    int above = group.end;
    while (__any_sync(ALL_LANES, above - below > 1)) {
        const int middle = (below + above) / 2;
        const bool is_above = __shfl_sync(ALL_LANES, own.count, middle) > s.index;
        if (above - below > 1) {
            (is_above ? above : below) = middle;
        }
    }
    const sample lower = sample_of_lane(own, below);
    const sample upper = sample_of_lane(own, above);
    if (!done && below >= group.first) {
        search_take(&s, lower, false);
    }
    if (!done && above < group.end) {
        search_take(&s, upper, true);
    }
}

/* `idle_warps` is how many warps a matrix can have before they compete for schedulers. */
static __global__ void __launch_bounds__(BLOCK_THREADS, 4)
    find_eigenvalues(const __grid_constant__ tridiag_job job, int64_t parts, int64_t idle_warps)
{
    await_previous_kernel();
    const warp_task task = own_task(parts);
    if (task.index >= job.t.batch) {
        return;
    }
    const index_range range = range_of(&job, task.index);
    const int64_t spread = divide_up(range.wanted, idle_warps);
    const int64_t each = spread <= MAX_SHARED_SEARCHES ? spread : int64_t(WARP);
    const int64_t start = task.part * each;
    if (start >= range.wanted) {
        return;
    }
    const int lane = threadIdx.x % WARP;
    const int wanted = int(smaller(each, range.wanted - start));
    const precision p = precision_of(&job, task.index);
    search s = search_begin(&job, task.index, range.first + start + lane * wanted / WARP);
    while (!__all_sync(ALL_LANES, search_is_done(&s, p))) {
        const sharers group = find_sharers(s);
        const bool done = search_is_done(&s, p);
        const double x = search_propose(&s, p, lane - group.first, group.end - group.first);
        narrow(s,
               p.careful ? count_by_pivots(job, task.index, x, -DBL_MIN)
                         : count_by_minors(job, task.index, x),
               group, done);
    }
    record_value(&job, task.index, s.index - range.first, search_result(&s));
}

void tridiag_find_cuda(assay_context *context, const tridiag_job *job)
{
    const int64_t idle_warps = larger(1, BLOCK_WARPS * context->gpu.multiprocessors / job->t.batch);
    const int64_t parts =
        larger(divide_up(job->capacity, WARP), smaller(job->capacity, idle_warps));
    if (parts > 0) {
        launch(context, find_eigenvalues, shape_for_tasks(*job, parts), *job, parts, idle_warps);
    }
    tridiag_tidy_cuda(context, job);
}
