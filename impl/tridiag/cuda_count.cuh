/* Sturm counts on the GPU: a warp goes through one matrix, with a shift in each lane.
 *
 * The lanes fetch a chunk of rows together, ahead of its use, and put it in shared memory,
 * from where each row is broadcast to all. Warps never wait for each other.
 */
#pragma once

#include "tridiag/cuda_launch.cuh"
#include "tridiag/search.h"

static_assert(int(CHUNK_ROWS) == WARP && CHUNK_ROWS == 2 * RESCALE_ROWS);

/* A lane's way through the matrix: it fetches one row of each chunk. */
struct route {
    const packed_row *row;
    int stride;   /* from chunk to chunk */
    int e_offset; /* to the row that has the off-diagonal entry towards the rows already taken */

    __device__ __forceinline__ packed_row fetch()
    {
        const packed_row found = {row->d, row[e_offset].e};
        row += stride;
        return found;
    }
};

/* Calls `visit` on each chunk, with `prepare` applied to its off-diagonal entries. */
template <class Prepare, class Visit>
static __device__ __forceinline__ void for_each_chunk(const tridiag_job &job, route own,
                                                      Prepare prepare, Visit visit)
{
    __shared__ packed_row all_buffers[BLOCK_WARPS][2][CHUNK_ROWS];
    packed_row(&buffers)[2][CHUNK_ROWS] = all_buffers[threadIdx.x / WARP];
    const int chunks = int(job.packed_rows / CHUNK_ROWS);
    packed_row ahead = {};
    const auto post_and_fetch = [&](int chunk) {
        __syncwarp();
        buffers[chunk % 2U][threadIdx.x % WARP] = {ahead.d, prepare(ahead.e)};
        if (chunk + 1 < chunks) {
            ahead = own.fetch();
        }
    };
    post_and_fetch(-1);
    post_and_fetch(0);
#pragma unroll 2
    for (int chunk = 0; chunk < chunks; chunk++) {
        post_and_fetch(chunk + 1);
        visit(buffers[chunk % 2U]);
    }
}

/* The minors of the rows taken so far from one end of the matrix. */
struct minors {
    double latest = FIRST_MINOR, previous = 0;
    uint32_t taken_out = 0; /* only its differences matter, so it may wrap */
    uint32_t signs = 0;     /* the latest in bit 0 */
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
                          int32_t(top.taken_out + bottom.taken_out + exponent)),
            top.changes + bottom.changes - first_row_alone + first_row_last};
}

/* Goes inwards from both ends at once, since one recurrence would stall on its own latency. */
static __device__ __forceinline__ sample count_by_minors(const tridiag_job &job, int64_t index,
                                                         double x)
{
    const packed_row *rows = job.rows + index * job.packed_rows;
    const bool from_bottom = threadIdx.x % WARP >= RESCALE_ROWS;
    const int size = int(job.packed_rows);
    const double square = raised_square(rows[size / 2].e);
    const int step = threadIdx.x % RESCALE_ROWS;
    const route own = from_bottom ? route{rows + size - 1 - step, -RESCALE_ROWS, 1}
                                  : route{rows + step, RESCALE_ROWS, 0};
    minors ends[2];
    for_each_chunk(
        job, own, [](double e) { return raised_square(e); },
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
        job, {rows, CHUNK_ROWS, 0}, [](double e) { return e; },
        [&](const packed_row *chunk) {
#pragma unroll 2
            for (int i = 0; i < CHUNK_ROWS; i++) {
                pivot = next_pivot(pivot, chunk[i], x, tie);
                negatives += pivot < 0;
            }
        });
    return {x, NAN, negatives};
}
