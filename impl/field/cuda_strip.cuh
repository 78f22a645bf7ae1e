/* Reduces a strip on the GPU: all the rounds of window.h, by a team of blocks.
 *
 * Every block reduces the same window, so all know the outcome without being told. Each then
 * applies it to its own rows on the tensor cores, and notes which of them could serve in another
 * round. The first window is simply the rows that follow the pivots so far.
 */
#pragma once

#include "field/cuda_update.cuh"

template <int BITS>
struct strip_memory {
    window<BITS> w;
    uint32_t candidates[window<BITS>::ROWS];
    packed_pivots<BITS> packed;
    multiplier_table table;
};

/* What a team shares in global memory. The slots hold all its candidates for a window, in
 * alternate rounds. */
struct team_memory {
    uint32_t slots[2][window_rows(1)];
    uint32_t first_occupied;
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
    fill_shared(s.w.pivots, NO_ROW);
    fill_shared(s.w.columns, -1);
    fill_shared(s.candidates, NO_ROW);
}

template <int BITS>
static __device__ __forceinline__ void
offer_as_candidate(strip_memory<BITS> &s, const strip_job &job, int row,
                   const uint2 (&words)[packed_pivots<BITS>::STEPS])
{
    int lead = window<BITS>::COLUMNS;
#pragma unroll
    for (int step = 0; step < packed_pivots<BITS>::STEPS; step++) {
        const int word = 4 * step + threadIdx.x % 4;
        const uint64_t open =
            join_halves(words[step].x & s.w.open[2 * word], words[step].y & s.w.open[2 * word + 1]);
        lead = open ? min(lead, (64 * word + __ffsll(open) - 1) / BITS) : lead;
    }
    lead = min(lead, __shfl_xor_sync(ALL_LANES, lead, 1));
    lead = min(lead, __shfl_xor_sync(ALL_LANES, lead, 2));
    if (threadIdx.x % 4 == 0 && lead < window<BITS>::COLUMNS && !job.taken[row]) {
        atomicMin(&s.candidates[lead], row);
        atomicMin(&s.candidates[filler_slot(row, BITS)], row | FILLER);
    }
}

template <int BITS>
static __device__ __forceinline__ void update_own_rows(const team &blocks, strip_memory<BITS> &s,
                                                       const strip_job &job, bool changed,
                                                       bool more_wanted)
{
    const int apart = WINDOW_WARPS * blocks.size * GROUP;
    int first_row = (own_warp() * blocks.size + blocks.rank) * GROUP;
    row_pair<BITS> next;
    load_group<BITS>(next, job.strip, first_row);
    for (; first_row < job.strip.rows; first_row += apart) {
        row_pair<BITS> before;
        row_pair<BITS> after;
        memcpy(before, next, sizeof next);
        memcpy(after, next, sizeof next);
        load_group<BITS>(next, job.strip, first_row + apart);
#pragma unroll
        for (int tile = 0; tile < packed_pivots<BITS>::STEPS && changed; tile++) {
            uint2 term[2];
            times_pivot_rows<BITS>(term, before, s.packed, tile);
#pragma unroll
            for (int half = 0; half < 2; half++) {
                after[half][tile] = before[half][tile] ^ term[half];
                if (own_row(first_row, half) < job.strip.rows) {
                    own_word(job.strip, own_row(first_row, half), tile) = after[half][tile];
                }
            }
        }
        if (more_wanted) {
            offer_as_candidate(s, job, own_row(first_row, 0), after[0]);
            offer_as_candidate(s, job, own_row(first_row, 1), after[1]);
        }
    }
    __syncthreads();
}

/* The update has made unit vectors of the new pivot rows; their owners now put in the transform. */
template <int BITS>
static __device__ __forceinline__ void store_own_pivots(const team &blocks, const window<BITS> &w,
                                                        const strip_job &job, int source)
{
    using shape = window<BITS>;
    const int row = threadIdx.x / shape::LANES;
    if (w.columns[row] >= 0 && source / GROUP % blocks.size == blocks.rank) {
#pragma unroll
        for (int i = 0; i < shape::WORDS; i += shape::LANES) {
            const int word = i + threadIdx.x % shape::LANES;
            reinterpret_cast<uint32_t *>(matrix_row(job.strip, source))[word] = w.rows[row][word];
        }
        job.pivot_rows[w.columns[row]] = source;
        job.taken[source] = true;
    }
}

/* Takes the number of pivots so far, and returns the new one. */
template <int BITS>
static __device__ __forceinline__ int factor_strip(const team &blocks, strip_memory<BITS> &s,
                                                   team_memory &common, const field_summary &f,
                                                   const strip_job &job, int taken)
{
    using shape = window<BITS>;
    const int slot = threadIdx.x / shape::LANES;
    const int most = min(int(job.strip.rows), taken + shape::COLUMNS);
    int source = taken + slot < job.strip.rows ? taken + slot : -1;
    fill_shared(s.w.open, UINT32_MAX);
    for (int round = 0;; round++) {
        uint32_t *next = common.slots[round % 2];
        load_window(s, job, source);
        if (blocks.rank == 0) {
            next[slot] = NO_ROW;
        }
        /* No block may change a row until all have read the window. */
        const uint32_t loaded = blocks.arrive();
        reduce_window(s.w, s.table, f.reduction);
        const int found =
            __syncthreads_count(threadIdx.x < shape::ROWS && s.w.columns[threadIdx.x] >= 0);
        taken += found;
        if (found) {
            pack_pivot_rows(s.packed, 1, f, [&](int column) {
                return s.w.pivots[column] == NO_ROW ? nullptr : s.w.rows[s.w.pivots[column]];
            });
        }
        blocks.wait(loaded);
        update_own_rows(blocks, s, job, found > 0, taken < most);
        store_own_pivots(blocks, s.w, job, source);
        if (taken == most) {
            return taken;
        }
        if (threadIdx.x < shape::ROWS && s.candidates[threadIdx.x] != NO_ROW) {
            atomicMin(&next[threadIdx.x], s.candidates[threadIdx.x]);
        }
        blocks.sync();
        source = candidate_row(next[slot]);
        if (!__syncthreads_or(source >= 0)) {
            return taken;
        }
    }
}

template <int BITS>
static __device__ __forceinline__ void prepare_strips(strip_memory<BITS> &s, const field_summary &f)
{
    if (BITS == 8) {
        fill_table(s.table, f);
    }
    fill_shared(s.w.chosen, NO_ROW);
}

/* The first strip from `first` on in which a row without a pivot is not zero, or else `end`. Once a
 * wide matrix has shown its whole rank, that spares a search of each strip. */
template <int BITS>
static __device__ __forceinline__ unsigned first_occupied(const team &blocks, team_memory &common,
                                                          const strip_job &job, unsigned first,
                                                          unsigned end)
{
    constexpr unsigned VECTORS = strip_width(BITS) / 128, IN_FLIGHT = 8, RUN = 64 / VECTORS;
    if (blocks.rank == 0 && threadIdx.x == 0) {
        common.first_occupied = end;
    }
    blocks.sync();
    const unsigned rows = job.strip.rows;
    for (uint64_t item = blocks.rank * blockDim.x + threadIdx.x;;
         item += blocks.size * blockDim.x) {
        const uint64_t start = first + item / rows * RUN;
        if (start >= min(end, *static_cast<volatile uint32_t *>(&common.first_occupied))) {
            break;
        }
        const unsigned row = item % rows;
        const uint4 *vectors = reinterpret_cast<const uint4 *>(matrix_row(job.strip, row));
        const unsigned stop = job.taken[row] ? 0 : min(unsigned(start) + RUN, end) * VECTORS;
        unsigned found = UINT32_MAX;
#pragma unroll IN_FLIGHT
        for (unsigned i = start * VECTORS; i < stop; i++) {
            const uint4 v = vectors[i];
            found = v.x | v.y | v.z | v.w ? min(found, i) : found;
        }
        if (found != UINT32_MAX) {
            atomicMin(&common.first_occupied, found / VECTORS);
        }
    }
    blocks.sync();
    return common.first_occupied;
}

/* Gauss-Jordan elimination of the first `pivot_width` bits of job.strip, a strip at a time, and the
 * same row operations on the rest. If the transform is kept, each strip's also reach those to the
 * left of it. The result is as factor_strip's. */
template <int BITS>
static __device__ __forceinline__ int factor_strips(const team &blocks, strip_memory<BITS> &s,
                                                    team_memory &common, const field_summary &f,
                                                    const strip_job &job, int64_t pivot_width,
                                                    bool keep_transform, int taken)
{
    constexpr int WIDTH = strip_width(BITS);
    const matrix all = job.strip;
    const unsigned strips = pivot_width / WIDTH;
    for (unsigned strip = 0; strip < strips && taken < all.rows;) {
        const int64_t bit = int64_t(strip++) * WIDTH;
        const strip_job one = {{all.data + bit / 8, all.rows, WIDTH, all.stride},
                               job.pivot_rows + bit / BITS,
                               job.taken};
        const int before = taken;
        taken = factor_strip(blocks, s, common, f, one, taken);
        if (all.width > WIDTH || !keep_transform) {
            blocks.sync();
        }
        if (taken > before) {
            apply_strip(blocks, s.packed, f, one.strip, one.pivot_rows, s.w.open,
                        matrix_columns(all, 0, keep_transform ? bit : 0),
                        matrix_columns(all, bit + WIDTH, all.width));
        } else if (strip < strips) {
            strip = first_occupied<BITS>(blocks, common, job, strip, strips);
        }
    }
    return taken;
}
