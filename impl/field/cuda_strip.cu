/* Reduces one strip on the GPU, all the rounds of window.h in one launch.
 *
 * Every block reduces the same window, so all know the outcome without being told. Each then
 * applies it to its own rows on the tensor cores, and notes which of them could serve in another
 * round. The first window is simply the rows that follow the pivots so far.
 */
#include "field/cuda.h"
#include "field/cuda_tensor.cuh"
#include "field/cuda_transpose.cuh"
#include "field/cuda_window.cuh"
#include "gf256/expansion.cuh"

#include <cooperative_groups.h>
#include <utility>

/* Rows are dealt out to the blocks in groups, the height of one tensor-core instruction. */
enum { GROUP = 16 };

template <int BITS>
struct strip_memory {
    static constexpr int STEPS = strip_width(BITS) / STEP_BITS;

    window<BITS> w;
    uint32_t applications[window<BITS>::ROWS];
    uint2 packed[STEPS][STEPS][TILE_COLUMNS + 1][4]; /* S over GF(2), by tile and step */
    multiplier_table table;
};

template <class Word, int COUNT>
static __device__ __forceinline__ void fill_shared(Word (&words)[COUNT], Word value)
{
    static_assert(COUNT <= WINDOW_THREADS);
    if (threadIdx.x < COUNT) {
        words[threadIdx.x] = value;
    }
}

/* A `source` of -1 leaves this thread's row of the window zero, as does one that is taken. */
template <int BITS>
static __device__ __forceinline__ void load_window(strip_memory<BITS> &s, const strip_job &job,
                                                   int source)
{
    using shape = window<BITS>;
    const int part = threadIdx.x % shape::LANES;
    const uint4 *from = reinterpret_cast<const uint4 *>(matrix_row(job.strip, max(source, 0)));
    uint4 *to = reinterpret_cast<uint4 *>(s.w.rows[threadIdx.x / shape::LANES]);
    const uint32_t wanted = (source < 0) | job.taken[max(source, 0)] ? 0 : UINT32_MAX;
#pragma unroll
    for (int i = 0; i < shape::VECTORS; i++) {
        const uint4 v = from[part + i];
        to[part + i] = {v.x & wanted, v.y & wanted, v.z & wanted, v.w & wanted};
    }
    fill_shared(s.w.pivots, NO_APPLICANT);
    fill_shared(s.w.columns, -1);
    fill_shared(s.applications, NO_APPLICANT);
}

/* Word `across` of the row of S for this column. */
template <int BITS>
static __device__ __forceinline__ uint32_t pivot_word(const window<BITS> &w, int column, int across)
{
    return w.pivots[column] == NO_APPLICANT ? 0 : w.rows[w.pivots[column]][across];
}

/* Word `down` of the packed row for column `bit` of S over GF(2). */
template <int BITS>
static __device__ __forceinline__ uint32_t &packed_word(strip_memory<BITS> &s, int bit, int down)
{
    uint2(&row)[4] = s.packed[bit / TILE_COLUMNS][down / 8][packed_row(bit % TILE_COLUMNS)];
    return reinterpret_cast<uint32_t *>(row)[down % 8];
}

/* These two do for S what cuda_pack.cu does for B. */
static __device__ __forceinline__ void pack_pivot_rows(strip_memory<1> &s, const field_summary &)
{
    const int lane = threadIdx.x % WARP;
    const int down = threadIdx.x / WARP;
    if (down < window<1>::WORDS) {
        uint32_t words[window<1>::WORDS];
#pragma unroll
        for (int across = 0; across < window<1>::WORDS; across++) {
            words[across] = transpose_in_warp(pivot_word(s.w, WARP * down + lane, across));
        }
#pragma unroll
        for (int across = 0; across < window<1>::WORDS; across++) {
            packed_word(s, WARP * across + lane, down) = words[across];
        }
    }
    __syncthreads();
}

static __device__ __forceinline__ void pack_pivot_rows(strip_memory<8> &s, const field_summary &f)
{
    /* A thread takes four columns of four rows. */
    constexpr int WORDS = window<8>::WORDS;
    const int down = threadIdx.x % WORDS;
    const int across = threadIdx.x / WORDS;
    if (across < WORDS) {
        uint32_t rows[4];
#pragma unroll
        for (int i = 0; i < 4; i++) {
            rows[i] = pivot_word(s.w, 4 * down + i, across);
        }
#pragma unroll 1
        for (unsigned column = 0; column < 4; column++) {
            const unsigned pair = 0x40 + 0x11 * column;
            uint32_t words[8];
            expand_entries(words,
                           permute_bytes(permute_bytes(rows[0], rows[1], pair),
                                         permute_bytes(rows[2], rows[3], pair), 0x5410),
                           f);
#pragma unroll
            for (int bit = 0; bit < 8; bit++) {
                packed_word(s, 32 * across + 8 * column + bit, down) = words[bit];
            }
        }
    }
    __syncthreads();
}

/* A thread has word q of each step of two rows, where q is its place in its quad. */
template <int BITS>
using row_pair = uint2[2][strip_memory<BITS>::STEPS];

template <int BITS>
static __device__ __forceinline__ void add_times_pivot_rows(row_pair<BITS> &after,
                                                            const row_pair<BITS> &before,
                                                            const strip_memory<BITS> &s)
{
    constexpr int STEPS = strip_memory<BITS>::STEPS;
    const int lane = threadIdx.x % WARP;
#pragma unroll
    for (int tile = 0; tile < STEPS; tile++) {
        uint32_t parities[2][2] = {};
#pragma unroll
        for (int j = 0; j < TILE_COLUMNS / 8; j++) {
            uint32_t sums[4] = {};
#pragma unroll
            for (int step = 0; step < STEPS; step++) {
                const uint2 upper = before[0][step];
                const uint2 lower = before[1][step];
                mma_popcount(sums, {upper.x, lower.x, upper.y, lower.y},
                             s.packed[tile][step][8 * j + lane / 4][lane % 4]);
            }
#pragma unroll
            for (int i = 0; i < 4; i++) {
                parities[i / 2][j / 16] = push_parity(parities[i / 2][j / 16], sums[i]);
            }
        }
#pragma unroll
        for (int i = 0; i < 2; i++) {
            after[i][tile] = {before[i][tile].x ^ parities[i][0],
                              before[i][tile].y ^ parities[i][1]};
        }
    }
}

template <int BITS>
static __device__ __forceinline__ void
apply_for_window(strip_memory<BITS> &s, const strip_job &job, int row,
                 const uint2 (&words)[strip_memory<BITS>::STEPS])
{
    int lead = window<BITS>::COLUMNS;
#pragma unroll
    for (int step = 0; step < strip_memory<BITS>::STEPS; step++) {
        const int word = 4 * step + threadIdx.x % 4;
        const uint64_t open =
            join_halves(words[step].x & s.w.open[2 * word], words[step].y & s.w.open[2 * word + 1]);
        lead = open ? min(lead, (64 * word + __ffsll(open) - 1) / BITS) : lead;
    }
    lead = min(lead, __shfl_xor_sync(ALL_LANES, lead, 1));
    lead = min(lead, __shfl_xor_sync(ALL_LANES, lead, 2));
    if (threadIdx.x % 4 == 0 && lead < window<BITS>::COLUMNS && !job.taken[row]) {
        atomicMin(&s.applications[lead], row);
        atomicMin(&s.applications[filler_slot(row, BITS)], row | FILLER);
    }
}

template <int BITS>
static __device__ __forceinline__ void update_own_rows(strip_memory<BITS> &s, const strip_job &job,
                                                       bool changed, bool more_wanted)
{
    constexpr int STEPS = strip_memory<BITS>::STEPS;
    const int lane = threadIdx.x % WARP;
    const auto word_at = [&](int row, int step) -> uint2 & {
        return reinterpret_cast<uint2 *>(matrix_row(job.strip, row))[4 * step + lane % 4];
    };
    for (int first = (threadIdx.x / WARP * gridDim.x + blockIdx.x) * GROUP; first < job.strip.rows;
         first += WINDOW_WARPS * gridDim.x * GROUP) {
        const int rows[2] = {first + lane / 4, first + lane / 4 + 8};
        row_pair<BITS> before;
        row_pair<BITS> after;
#pragma unroll
        for (int i = 0; i < 2 * STEPS; i++) {
            const int row = rows[i / STEPS];
            before[i / STEPS][i % STEPS] = row < job.strip.rows ? word_at(row, i % STEPS) : uint2{};
            after[i / STEPS][i % STEPS] = before[i / STEPS][i % STEPS];
        }
        if (changed) {
            add_times_pivot_rows<BITS>(after, before, s);
#pragma unroll
            for (int i = 0; i < 2 * STEPS; i++) {
                if (rows[i / STEPS] < job.strip.rows) {
                    word_at(rows[i / STEPS], i % STEPS) = after[i / STEPS][i % STEPS];
                }
            }
        }
        if (more_wanted) {
            apply_for_window(s, job, rows[0], after[0]);
            apply_for_window(s, job, rows[1], after[1]);
        }
    }
    __syncthreads();
}

/* The update has made unit vectors of the new pivot rows; their owners now put in the transform. */
template <int BITS>
static __device__ __forceinline__ void store_own_pivots(const window<BITS> &w, const strip_job &job,
                                                        int source)
{
    using shape = window<BITS>;
    const int row = threadIdx.x / shape::LANES;
    if (w.columns[row] >= 0 && source / GROUP % gridDim.x == blockIdx.x) {
#pragma unroll
        for (int i = 0; i < shape::WORDS; i += shape::LANES) {
            const int word = i + threadIdx.x % shape::LANES;
            reinterpret_cast<uint32_t *>(matrix_row(job.strip, source))[word] = w.rows[row][word];
        }
        job.pivot_rows[w.columns[row]] = source;
        job.taken[source] = true;
    }
}

/* `slots` is room for two windows' applications, used in alternate rounds. */
template <int BITS>
static __global__ void __launch_bounds__(WINDOW_THREADS, 1)
    factor_strip(const __grid_constant__ strip_job job, const __grid_constant__ field_summary f,
                 uint32_t *slots)
{
    using shape = window<BITS>;
    extern __shared__ uint4 shared[];
    auto &s = *reinterpret_cast<strip_memory<BITS> *>(shared);
    const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    const int slot = threadIdx.x / shape::LANES;
    if (BITS == 8) {
        fill_table(s.table, f);
    }
    fill_shared(s.w.open, UINT32_MAX);
    fill_shared(s.w.chosen, NO_APPLICANT);
    await_previous_kernel();

    int taken = *job.taken_count;
    const int most = min(int(job.strip.rows), taken + shape::COLUMNS);
    int source = taken + slot < job.strip.rows ? taken + slot : -1;
    for (int round = 0; taken < most; round++) {
        uint32_t *next = slots + round % 2 * shape::ROWS;
        load_window(s, job, source);
        if (blockIdx.x == 0) {
            next[slot] = NO_APPLICANT;
        }
        /* No block may change a row until all have read the window. */
        auto loaded = grid.barrier_arrive();
        reduce_window(s.w, s.table, f.reduction);
        const int found =
            __syncthreads_count(threadIdx.x < shape::ROWS && s.w.columns[threadIdx.x] >= 0);
        taken += found;
        if (found) {
            pack_pivot_rows(s, f);
        }
        grid.barrier_wait(std::move(loaded));
        update_own_rows(s, job, found > 0, taken < most);
        store_own_pivots(s.w, job, source);
        if (blockIdx.x == 0 && threadIdx.x == 0) {
            *job.taken_count = taken;
        }
        if (taken == most) {
            return;
        }
        if (threadIdx.x < shape::ROWS && s.applications[threadIdx.x] != NO_APPLICANT) {
            atomicMin(&next[threadIdx.x], s.applications[threadIdx.x]);
        }
        grid.sync();
        source = applicant_row(next[slot]);
        if (!__syncthreads_or(source >= 0)) {
            return;
        }
    }
}

void cuda_factor_strip(const algebra *with, const strip_job *job)
{
    /* Four warps with a group each keep a multiprocessor's four tensor cores busy. */
    constexpr int MIN_BLOCK_ROWS = 4 * GROUP;
    assay_context *context = with->context;
    const field *f = with->field;
    const int64_t blocks =
        smaller(divide_up(job->strip.rows, MIN_BLOCK_ROWS), context->gpu.multiprocessors);
    const int shared_bytes = f->bits == 1 ? sizeof(strip_memory<1>) : sizeof(strip_memory<8>);
    void *slots = workspace_take(context, ON_DEVICE, 2 * window_rows(f->bits) * sizeof(uint32_t));
    launch(context, f->bits == 1 ? factor_strip<1> : factor_strip<8>,
           {.grid = dim3(blocks),
            .block = dim3(WINDOW_THREADS),
            .shared_bytes = shared_bytes,
            .cooperative = true},
           *job, f->summary, static_cast<uint32_t *>(slots));
}
