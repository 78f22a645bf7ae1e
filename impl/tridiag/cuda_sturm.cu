/* Eigenvalues on the GPU, by the searches of search.h.
 *
 * A warp takes up to 32 consecutive eigenvalues, or fewer if that would leave schedulers idle, and
 * before each pass deals its lanes out among those that it has yet to find. The warps of a matrix
 * first sample its count together on a grid, a shift to a lane, which spares each the passes that
 * all would make.
 */
#include "tridiag/blocks.h"
#include "tridiag/cuda_count.cuh"
#include "tridiag/methods.h"

/* With fewer warps, the grid tells each little more than its own first pass would. */
enum { GRID_MIN_WARPS = 4 };

struct division {
    int64_t parts;      /* warps launched for each matrix */
    int64_t idle_warps; /* how many it can have before they compete for schedulers */
    sample *grids;      /* a sample for each lane launched */
};

/* A warp's part of the work. */
struct assignment {
    warp_task task;
    int64_t first, start; /* the index of the call's first eigenvalue, and the warp's after that */
    int wanted;
    sample *grid;
    int grid_size; /* 0 if there is none */
};

static __device__ __forceinline__ assignment own_assignment(const tridiag_job &job, division by)
{
    const warp_task task = own_task(by.parts);
    const index_range range = task.index < job.t.batch ? range_of(&job, task.index) : index_range{};
    if (range.wanted <= 0 || job.facts[task.index].is_split) {
        return {};
    }
    const int wanted = int(range.wanted);
    const int each = min((wanted - 1) / int(by.idle_warps) + 1, WARP);
    const int warps = (wanted - 1) / each + 1;
    const bool has_grid = warps >= GRID_MIN_WARPS && !job.facts[task.index].careful;
    return {task,
            range.first,
            task.part * each,
            int(smaller(each, wanted - task.part * each)),
            by.grids + task.index * by.parts * WARP,
            has_grid ? warps * int(WARP) : 0};
}

static __global__ void __launch_bounds__(BLOCK_THREADS, 4)
    sample_grid(const __grid_constant__ tridiag_job job, const division by)
{
    await_previous_kernel(HELD_BACK);
    const assignment own = own_assignment(job, by);
    if (own.wanted > 0 && own.grid_size > 0) {
        const int position = int(own.task.part) * WARP + threadIdx.x % WARP;
        search whole = search_begin(&job, own.task.index, 0);
        const double x =
            search_propose(&whole, precision_of(&job, own.task.index), position, own.grid_size);
        own.grid[position] = count_by_minors(job, own.task.index, x);
    }
}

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

/* Bisects the samples for the two that enclose the search's eigenvalue. */
static __device__ __forceinline__ void narrow(search &s, const sample *samples, int count)
{
    int below = -1;
    int above = count;
    while (above - below > 1) {
        const int middle = below + (above - below) / 2;
        (samples[middle].count > s.index ? above : below) = middle;
    }
    search_narrow(&s, samples, count, above);
}

struct warp_storage {
    search searches[WARP];
    sample samples[WARP];
    int open[WARP]; /* the searches that are not done */
};

/* Returns false, having made none, if every search is done. */
static __device__ __forceinline__ bool make_pass(warp_storage &storage, const tridiag_job &job,
                                                 const assignment &own, precision p)
{
    const int lane = threadIdx.x % WARP;
    const bool is_open = lane < own.wanted && !search_is_done(&storage.searches[lane], p);
    const uint32_t open = __ballot_sync(ALL_LANES, is_open);
    if (!open) {
        return false;
    }
    if (is_open) {
        storage.open[__popc(open & ((1U << lane) - 1))] = lane;
    }
    __syncwarp();
    const int dealt = lane * __popc(open);
    search &stored = storage.searches[storage.open[dealt / WARP]];
    search s = stored;
    const sharers group = find_sharers(s);
    const double x = search_propose(&s, p, lane - group.first, group.end - group.first);
    storage.samples[lane] = p.careful ? count_by_pivots(job, own.task.index, x, -DBL_MIN)
                                      : count_by_minors(job, own.task.index, x);
    __syncwarp();
    const bool first_of_its_lanes = dealt % WARP < __popc(open);
    if (first_of_its_lanes) {
        stored.interpolations = s.interpolations;
        narrow(stored, storage.samples + group.first, group.end - group.first);
    }
    __syncwarp();
    return true;
}

static __global__ void __launch_bounds__(BLOCK_THREADS, 4)
    find_eigenvalues(const __grid_constant__ tridiag_job job, const division by)
{
    __shared__ warp_storage storages[BLOCK_WARPS];
    await_previous_kernel();
    const assignment own = own_assignment(job, by);
    if (own.wanted <= 0) {
        return;
    }
    const int lane = threadIdx.x % WARP;
    const precision p = precision_of(&job, own.task.index);
    warp_storage &storage = storages[threadIdx.x / WARP];
    search &s = storage.searches[lane];
    s = search_begin(&job, own.task.index, own.first + own.start + lane);
    if (own.grid_size > 0 && lane < own.wanted) {
        narrow(s, own.grid, own.grid_size);
    }
    while (make_pass(storage, job, own, p)) {
    }
    if (lane < own.wanted) {
        record_value(&job, own.task.index, own.start + lane, search_result(&s));
    }
}

void tridiag_find_cuda(assay_context *context, const tridiag_job *job)
{
    if (is_tiny(job)) {
        tridiag_find_tiny_cuda(context, job);
        return;
    }
    tridiag_find_split_cuda(context, job);
    const int64_t idle_warps = larger(1, BLOCK_WARPS * context->gpu.multiprocessors / job->t.batch);
    division by = {larger(divide_up(job->capacity, WARP), smaller(job->capacity, idle_warps)),
                   idle_warps};
    const launch_shape shape = shape_for_tasks(*job, by.parts);
    if (by.parts >= GRID_MIN_WARPS) {
        by.grids = static_cast<sample *>(
            workspace_take(context, ON_DEVICE, job->t.batch * by.parts * WARP * sizeof(sample)));
        launch(context, sample_grid, shape, *job, by);
    }
    if (by.parts > 0) {
        launch(context, find_eigenvalues, shape, *job, by);
    }
    tridiag_sort_cuda(context, job);
}
