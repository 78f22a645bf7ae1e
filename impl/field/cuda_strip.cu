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

#include <cooperative_groups.h>

/* Rows are dealt out to the blocks in groups, the height of one tensor-core instruction. */
enum { GROUP = 16 };

template <int BITS>
struct strip_memory {
    static constexpr int STEPS = strip_width(BITS) / STEP_BITS;
    using shape = window<BITS>;

    window<BITS> w;
    multiplier_table table;
    uint32_t pivot_rows[shape::COLUMNS][shape::WORDS + 1]; /* S */
    uint2 packed[STEPS][STEPS][TILE_COLUMNS][4];           /* S over GF(2), by tile and step */
    alignas(8) uint32_t open[shape::WORDS];                /* the columns without a pivot */
    uint32_t applications[shape::ROWS];
};

template <int COUNT>
static __device__ __forceinline__ void fill_shared(uint32_t (&words)[COUNT], uint32_t value)
{
    static_assert(COUNT <= WINDOW_THREADS);
    if (threadIdx.x < COUNT) {
        words[threadIdx.x] = value;
    }
}

/* Bit 0 of each entry that is not zero. */
template <int BITS>
static __device__ __forceinline__ uint32_t mark_nonzero(uint32_t word)
{
    return BITS == 1 ? word : __vsetne4(word, 0);
}

template <int BITS>
static __device__ __forceinline__ uint32_t *held_part(matrix strip, int row)
{
    using shape = window<BITS>;
    return reinterpret_cast<uint32_t *>(matrix_row(strip, row)) +
           threadIdx.x % shape::LANES * shape::HELD;
}

/* A `source` of -1 leaves this thread's row of the window zero. */
template <int BITS>
static __device__ __forceinline__ held_row<BITS> load_window(strip_memory<BITS> &s,
                                                             const strip_job &job, int source)
{
    using shape = window<BITS>;
    for (int i = threadIdx.x; i < shape::COLUMNS * (shape::WORDS + 1); i += WINDOW_THREADS) {
        s.pivot_rows[i / (shape::WORDS + 1)][i % (shape::WORDS + 1)] = 0;
    }
    fill_shared(s.w.offers, NO_OFFER);
    fill_shared(s.w.live, 0);
    fill_shared(s.applications, NO_APPLICANT);
    __syncthreads();

    held_row<BITS> row = {.column = -1};
    if (source >= 0) {
        const uint32_t wanted = job.taken[source] ? 0 : UINT32_MAX;
#pragma unroll
        for (int i = 0; i < shape::HELD; i += 4) {
            const uint4 v =
                *reinterpret_cast<const uint4 *>(held_part<BITS>(job.strip, source) + i);
            row.words[i] = v.x & wanted;
            row.words[i + 1] = v.y & wanted;
            row.words[i + 2] = v.z & wanted;
            row.words[i + 3] = v.w & wanted;
        }
    }
#pragma unroll
    for (int word = 0; word < shape::WORDS; word++) {
        const bool mine = threadIdx.x % shape::LANES == word / shape::HELD;
        const uint32_t any = __reduce_or_sync(ALL_LANES, mine ? row.words[word % shape::HELD] : 0);
        if (threadIdx.x % WARP == 0) {
            atomicOr(&s.w.live[word], mark_nonzero<BITS>(any & s.open[word]));
        }
    }
    return row;
}

/* Lists the new pivot rows as S and closes their columns. Returns how many there are. */
template <int BITS>
static __device__ __forceinline__ int collect_pivots(strip_memory<BITS> &s,
                                                     const held_row<BITS> &row)
{
    using shape = window<BITS>;
    const int part = threadIdx.x % shape::LANES;
    if (row.column >= 0) {
#pragma unroll
        for (int i = 0; i < shape::HELD; i++) {
            s.pivot_rows[row.column][part * shape::HELD + i] = row.words[i];
        }
        atomicAnd(&s.open[row.column * BITS / 32], ~(((1U << BITS) - 1) << row.column * BITS % 32));
    }
    return __syncthreads_count(row.column >= 0 && part == 0);
}

/* Does for S what cuda_pack.cu does for B. */
template <int BITS>
static __device__ __forceinline__ void pack_pivot_rows(strip_memory<BITS> &s)
{
    constexpr int WORDS = window<BITS>::WORDS;
    const int lane = threadIdx.x % WARP;
    const multiplier by_power = BITS == 1 ? multiplier{} : multiplier_of(s.table, 1U << lane % 8);
#pragma unroll 4
    for (int square = threadIdx.x / WARP; square < WORDS * WORDS; square += WINDOW_WARPS) {
        const int down = square / WORDS;
        const int across = square % WORDS;
        const uint32_t word = s.pivot_rows[(WARP * down + lane) / BITS][across];
        const uint32_t bits =
            transpose_in_warp(BITS == 1 ? word : times(by_power, selectors_of(word)));
        uint2(&to)[4] = s.packed[across / 8][down / 8][packed_row(across % 8 * WARP + lane)];
        reinterpret_cast<uint32_t *>(to)[down % 8] = bits;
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
                mma_popcount(sums, before[0][step], before[1][step],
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
            join_halves(words[step].x & s.open[2 * word], words[step].y & s.open[2 * word + 1]);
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
static __device__ __forceinline__ void store_own_pivots(const strip_job &job,
                                                        const held_row<BITS> &row, int source)
{
    if (row.column >= 0 && source / GROUP % gridDim.x == blockIdx.x) {
        post_row(reinterpret_cast<uint4 *>(held_part<BITS>(job.strip, source)), row);
        job.pivot_rows[row.column] = source;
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
    __shared__ strip_memory<BITS> s;
    const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    const int slot = threadIdx.x / shape::LANES;
    if (BITS == 8) {
        fill_table(s.table, f);
    }
    fill_shared(s.open, UINT32_MAX);
    await_previous_kernel();

    int taken = *job.taken_count;
    const int most = min(int(job.strip.rows), taken + shape::COLUMNS);
    int source = taken + slot < job.strip.rows ? taken + slot : -1;
    for (int round = 0; taken < most; round++) {
        uint32_t *next = slots + round % 2 * shape::ROWS;
        held_row<BITS> row = load_window(s, job, source);
        if (blockIdx.x == 0) {
            next[slot] = NO_APPLICANT;
        }
        grid.sync();
        reduce_window(s.w, row, s.table);
        const int found = collect_pivots(s, row);
        taken += found;
        if (found) {
            pack_pivot_rows(s);
        }
        update_own_rows(s, job, found > 0, taken < most);
        store_own_pivots(job, row, source);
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
    void *slots = workspace_take(context, ON_DEVICE, 2 * window_rows(f->bits) * sizeof(uint32_t));
    launch(context, f->bits == 1 ? factor_strip<1> : factor_strip<8>,
           {.grid = dim3(blocks), .block = dim3(WINDOW_THREADS), .cooperative = true}, *job,
           f->summary, static_cast<uint32_t *>(slots));
}
