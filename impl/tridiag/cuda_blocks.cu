/* Tiny matrices and short blocks on the GPU, by the plain bisection of blocks.h, with an eigenvalue
 * to a thread.
 *
 * The threads of one matrix start from the same bracket and get the same counts, so a tiny matrix's
 * values are in order as they come. Those of a split matrix lie in the places of their blocks'
 * rows, and each then finds its rank by counting the values before it.
 */
#include "tridiag/blocks.h"
#include "tridiag/cuda_launch.cuh"
#include "tridiag/cuda_scan.cuh"
#include "tridiag/methods.h"
#include "tridiag/search.h"

enum {
    /* Below this many rows in the batch, the three launches cost more than splitting can save. */
    SPLIT_MIN_ROWS = 4096,
    /* A block is short if it has at most one row in so many. Plain bisection makes six times as
     * many passes as the shared search, and each of its rows costs more. */
    SHORT_BLOCK_SHARE = 16,
    RANKED_TOGETHER = 16,
};

/* `row_at` gives a row with its off-diagonal entry squared. */
template <int UNROLLED, class Rows>
static __device__ __forceinline__ double bisect(small_task task, int size, Rows row_at)
{
    bracket own = first_bracket(task);
    for (int i = 0; i < own.halvings; i++) {
        const double x = (own.low + own.high) / 2;
        double latest = FIRST_MINOR, previous = 0;
        int changes = 0;
#pragma unroll UNROLLED
        for (int row = 0; row < size; row++) {
            if (row > 0 && row % RESCALE_ROWS == 0) {
                rescale(&latest, &previous);
            }
            const packed_row entries = row_at(row);
            const double next = fma(entries.d - x, latest, -(entries.e * previous));
            changes += uint32_t(__double2hiint(next) ^ __double2hiint(latest)) >> 31;
            previous = latest;
            latest = next;
        }
        (changes > task.index ? own.high : own.low) = x;
    }
    return simplest_between(own.low, own.high);
}

static __device__ __forceinline__ packed_row squared(packed_row row)
{
    return {row.d, raised_square(row.e)};
}

/* A matrix is filled up to ROWS with rows that lie above its spectrum. */
template <int ROWS>
static __global__ void __launch_bounds__(BLOCK_THREADS)
    solve_tiny(const __grid_constant__ tridiag_job job, int64_t places)
{
    await_previous_kernel();
    const int64_t index = own_item() / places;
    const int64_t position = own_item() % places;
    if (index >= job.t.batch) {
        return;
    }
    const index_range range = range_of(&job, index);
    if (position < range.wanted) {
        const small_task task = {first_row(&job, index), int(job.t.n), int(range.first + position),
                                 job.facts[index].tolerance};
        packed_row rows[ROWS];
#pragma unroll
        for (int i = 0; i < ROWS; i++) {
            rows[i] = squared(i < task.size ? task.rows[i] : PADDING_ROW);
        }
        record_value(&job, index, position,
                     bisect<ROWS>(task, ROWS, [&](int row) { return rows[row]; }));
    } else if (position < job.capacity) {
        set_real(job.values, job.t.type, index * job.capacity + position, NAN);
    }
    if (position == 0) {
        record_range(&job, index, range);
    }
}

template <int... SIZES>
static void solve_by_first_that_fits(assay_context *context, const tridiag_job *job)
{
    const int64_t places = larger(job->capacity, 1);
    const launch_shape shape = shape_for_items(job->t.batch * places);
    (void)((job->t.n <= SIZES && (launch(context, solve_tiny<SIZES>, shape, *job, places), true)) ||
           ...);
}

void tridiag_find_tiny_cuda(assay_context *context, const tridiag_job *job)
{
    solve_by_first_that_fits<2, 3, 4, 6, 8, 12, RESCALE_ROWS>(context, job);
}

/* A thread block a matrix. Every row learns its block's start, but only the first row its size. */
static __global__ void __launch_bounds__(MAX_THREADS)
    mark_blocks(const __grid_constant__ tridiag_job job, row_block *all_blocks)
{
    await_previous_kernel();
    const matrix_facts facts = job.facts[blockIdx.x];
    const packed_row *rows = first_row(&job, blockIdx.x);
    const int64_t n = job.t.n;
    row_block *blocks = all_blocks + blockIdx.x * n;
    const auto starts_block = [&](int64_t row) {
        return row == n || (row > 0 && row < n && is_negligible(rows, row, n, facts.tolerance));
    };
    double earlier = 0;
    bool all_short = facts.finite && !facts.careful;
    for (int64_t first = 0; first < n && all_short; first += blockDim.x) {
        const int64_t row = first + threadIdx.x;
        const maxima starts = block_maxima(starts_block(row) ? row : earlier);
        const int32_t start = starts.so_far;
        if (row < n) {
            blocks[row].start = start;
        }
        if (starts_block(row + 1)) {
            blocks[start].size = row + 1 - start;
        }
        all_short = __syncthreads_and(row >= n || (row - start) * SHORT_BLOCK_SHARE < n);
        earlier = starts.overall;
    }
    if (threadIdx.x == 0 && all_short) {
        job.facts[blockIdx.x].is_split = true;
    }
}

/* A thread a row. */
static __global__ void __launch_bounds__(BLOCK_THREADS)
    solve_blocks(const __grid_constant__ tridiag_job job, const row_block *blocks, double *unsorted)
{
    await_previous_kernel();
    const int64_t index = own_item() / job.t.n;
    if (index < job.t.batch && job.facts[index].is_split) {
        const int start = blocks[own_item()].start;
        const small_task task = {first_row(&job, index) + start,
                                 blocks[index * job.t.n + start].size,
                                 int(own_item() % job.t.n) - start, job.facts[index].tolerance};
        unsorted[own_item()] =
            bisect<4>(task, task.size, [&](int row) { return squared(task.rows[row]); });
    }
}

/* A warp ranks a few values together, and its lanes share the rows. */
static __global__ void __launch_bounds__(BLOCK_THREADS)
    record_by_rank(const __grid_constant__ tridiag_job job, const double *unsorted, int64_t parts)
{
    await_previous_kernel(HELD_BACK);
    const warp_task task = own_task(parts);
    if (task.index >= job.t.batch || !job.facts[task.index].is_split) {
        return;
    }
    const int n = job.t.n, first = task.part * RANKED_TOGETHER, lane = threadIdx.x % WARP;
    const double *values = unsorted + task.index * n;
    double own[RANKED_TOGETHER];
#pragma unroll
    for (int i = 0; i < RANKED_TOGETHER; i++) {
        own[i] = values[min(first + i, n - 1)];
    }
    int ranks[RANKED_TOGETHER] = {};
#pragma unroll 4
    for (int row = lane; row < n; row += WARP) {
        const double other = values[row];
#pragma unroll
        for (int i = 0; i < RANKED_TOGETHER; i++) {
            ranks[i] += (other < own[i]) | ((other == own[i]) & (row < first + i));
        }
    }
    int rank = 0;
#pragma unroll
    for (int i = 0; i < RANKED_TOGETHER; i++) {
        const int total = __reduce_add_sync(ALL_LANES, ranks[i]);
        rank = lane == i ? total : rank;
    }
    const index_range range = range_of(&job, task.index);
    if (lane < RANKED_TOGETHER && first + lane < n && rank >= range.first &&
        rank < range.first + range.wanted) {
        record_value(&job, task.index, rank - range.first, values[first + lane]);
    }
}

void tridiag_find_split_cuda(assay_context *context, const tridiag_job *job)
{
    const int64_t rows = job->t.batch * job->t.n;
    if (rows < SPLIT_MIN_ROWS || job->t.n < SHORT_BLOCK_SHARE * RESCALE_ROWS ||
        !wants_enough_to_split(job)) {
        return;
    }
    auto *blocks =
        static_cast<row_block *>(workspace_take(context, ON_DEVICE, rows * sizeof(row_block)));
    auto *unsorted =
        static_cast<double *>(workspace_take(context, ON_DEVICE, rows * sizeof(double)));
    launch(context, mark_blocks, shape_for_matrices(*job, job->t.n), *job, blocks);
    launch(context, solve_blocks, shape_for_items(rows), *job, blocks, unsorted);
    const int64_t parts = divide_up(job->t.n, RANKED_TOGETHER);
    launch(context, record_by_rank, shape_for_tasks(*job, parts), *job, unsorted, parts);
}
