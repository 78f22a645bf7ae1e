/* Sturm counts on the GPU: a warp goes through one matrix, with a shift in each lane.
 *
 * The lanes fetch a chunk of rows together, well ahead of its use, and put it in shared memory,
 * from where each row is broadcast to all. Warps never wait for each other.
 */
#pragma once

#include "core/launch.cuh"
#include "tridiag/search.h"

/* One for each of a multiprocessor's schedulers. */
enum { BLOCK_WARPS = 4, BLOCK_THREADS = BLOCK_WARPS * WARP };
static_assert(int(CHUNK_ROWS) == WARP && CHUNK_ROWS == 2 * RESCALE_ROWS);

/* Calls `visit` on each chunk. `fetch(chunk)` loads a lane's row of it, and `prepare` is applied to
 * the off-diagonal entry. */
template <class Fetch, class Prepare, class Visit>
static __device__ __forceinline__ void for_each_chunk(const tridiag_job &job, Fetch fetch,
                                                      Prepare prepare, Visit visit)
{
    __shared__ packed_row buffers[BLOCK_WARPS][2][CHUNK_ROWS];
    packed_row(&own)[2][CHUNK_ROWS] = buffers[threadIdx.x / WARP];
    const int last = int(job.packed_rows / CHUNK_ROWS) - 1;
    const auto post = [&](int buffer, packed_row row) {
        own[buffer][threadIdx.x % WARP] = {row.d, prepare(row.e)};
    };
    if (last < 0) {
        return;
    }
    const packed_row first = fetch(0);
    packed_row ahead[2] = {fetch(min(1, last)), fetch(min(2, last))};
    __syncwarp();
    post(0, first);
    for (int pair = 0; pair <= last; pair += 2) {
#pragma unroll
        for (int i = 0; i < 2; i++) {
            if (pair + i <= last) {
                __syncwarp();
                post(1 - i, ahead[i]);
                ahead[i] = fetch(min(pair + i + 3, last));
                visit(own[i]);
            }
        }
    }
}

/* The minors of the rows taken so far from one end of the matrix. */
struct minors {
    double latest = FIRST_MINOR, previous = 0;
    int64_t taken_out = 0;
    uint32_t signs = 0; /* the latest in bit 0 */
    int changes = 0;
};

/* Small enough to multiply, and never zero, which would leave the count at the join ambiguous. */
static __device__ __forceinline__ double for_joining(double minor)
{
    return copysign(fmax(fabs(minor) / FIRST_MINOR, 0x1p-200), minor);
}

/* Takes the top half, then the bottom half but for its first row, and then that row. */
static __device__ __forceinline__ sample join_halves(const minors &top, const minors &bottom,
                                                     double square, double x)
{
    const double determinant = for_joining(top.latest) * for_joining(bottom.latest) -
                               square * for_joining(top.previous) * for_joining(bottom.previous);
    const int first_row_alone = signbit(bottom.latest) != signbit(bottom.previous);
    const int first_row_last =
        signbit(determinant) != (signbit(top.latest) != signbit(bottom.previous));
    const int exponent = ilogb(fmax(fabs(determinant), DBL_MIN));
    return {x,
            log_magnitude(ldexp(determinant, MINOR_EXPONENT - exponent),
                          top.taken_out + bottom.taken_out + exponent),
            top.changes + bottom.changes - first_row_alone + first_row_last};
}

/* Goes inwards from both ends at once, since one recurrence would leave a warp waiting
 * on itself. */
static __device__ __forceinline__ sample count_by_minors(const tridiag_job &job, int64_t index,
                                                         double x)
{
    const packed_row *rows = job.rows + index * job.packed_rows;
    const bool from_bottom = threadIdx.x % WARP >= RESCALE_ROWS;
    const int size = int(job.packed_rows);
    const double square = raised_square(rows[size / 2].e);
    const auto fetch = [&](int chunk) -> packed_row {
        const int step = chunk * RESCALE_ROWS + threadIdx.x % RESCALE_ROWS;
        /* The first step's off-diagonal entry meets a minor of zero, so any will do. */
        return {rows[from_bottom ? size - 1 - step : step].d,
                rows[from_bottom ? size - max(step, 1) : step].e};
    };
    minors ends[2];
    for_each_chunk(
        job, fetch, [](double e) { return raised_square(e); },
        [&](const packed_row *chunk) {
#pragma unroll
            for (int i = 0; i < CHUNK_ROWS; i++) {
                minors &m = ends[i % 2];
                const packed_row row = chunk[i % 2 * RESCALE_ROWS + i / 2];
                const double next = fma(row.d - x, m.latest, -(row.e * m.previous));
                m.signs = __funnelshift_l(__double2hiint(next), m.signs, 1);
                m.previous = m.latest;
                m.latest = next;
            }
#pragma unroll
            for (minors &m : ends) {
                m.taken_out += rescale(&m.latest, &m.previous);
                m.changes += __popc((m.signs ^ m.signs >> 1) & ((1 << RESCALE_ROWS) - 1));
            }
        });
    return join_halves(ends[0], ends[1], square, x);
}

static __device__ __forceinline__ sample count_by_pivots(const tridiag_job &job, int64_t index,
                                                         double x, double tie)
{
    const packed_row *rows = job.rows + index * job.packed_rows + threadIdx.x % WARP;
    double pivot = 1;
    int negatives = 0;
    for_each_chunk(
        job, [&](int chunk) { return rows[chunk * CHUNK_ROWS]; }, [](double e) { return e; },
        [&](const packed_row *chunk) {
#pragma unroll 2
            for (int i = 0; i < CHUNK_ROWS; i++) {
                pivot = next_pivot(pivot, chunk[i], x, tie);
                negatives += pivot < 0;
            }
        });
    return {x, NAN, negatives};
}

/* Warps take tasks in order, `parts` to a matrix. */
struct warp_task {
    int64_t index, part;
};

static inline launch_shape shape_for_tasks(const tridiag_job &job, int64_t parts)
{
    return {dim3(divide_up(job.t.batch * parts, BLOCK_WARPS)), dim3(BLOCK_THREADS)};
}

static __device__ __forceinline__ warp_task own_task(int64_t parts)
{
    const int64_t task = int64_t(blockIdx.x) * BLOCK_WARPS + threadIdx.x / WARP;
    return {task / parts, task % parts};
}
