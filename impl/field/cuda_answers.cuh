/* Reads every answer off a matrix that a team of blocks has reduced fully, without moving a row. */
#pragma once

#include "core/team.cuh"
#include "field/kernels.h"

/* In shared or in global memory. What the pivot columns hold does not matter. */
struct reduced_matrix {
    uint64_t *rows;
    int64_t stride;       /* these three are in words */
    int64_t extra, width; /* where the right-hand sides begin, and end */
    int rank;
    int32_t *pivot_rows; /* for each column; -1 if it is free */
    uint8_t *taken;      /* for each row, whether it holds a pivot */
    /* Filled in here: */
    int32_t *columns;      /* the pivot columns and then the free ones, each in ascending order */
    uint64_t *pivot_masks; /* for each word of a row, its pivot columns */
};

/* Gives every word of a matrix its value, with IN_FLIGHT of them loading at once in each thread. */
template <int IN_FLIGHT, class Value>
static __device__ __forceinline__ void fill_matrix(const team &blocks, matrix to, Value value)
{
    const unsigned words = matrix_words(to);
    if (words == 0) {
        return;
    }
    const unsigned first = blocks.rank * blockDim.x + threadIdx.x;
    const unsigned threads = blocks.size * blockDim.x;
    const uint2 apart = {threads % words, threads / words};
    uint2 at = {first % words, first / words};
    while (at.y < to.rows) {
        uint2 places[IN_FLIGHT];
        uint64_t values[IN_FLIGHT];
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++) {
            places[i] = at;
            values[i] = at.y < to.rows ? value(at.y, at.x) : 0;
            const bool wraps = at.x + apart.x >= words;
            at = {at.x + apart.x - (wraps ? words : 0), at.y + apart.y + wraps};
        }
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++) {
            put_word(to, places[i].y, places[i].x, values[i], false);
        }
    }
}

/* One block visits each of `count` positions, with whether it is marked, the marks of its warp's 32
 * positions, and how many are marked before it. */
template <class IsMarked, class Visit>
static __device__ __forceinline__ void enumerate(int count, IsMarked is_marked, Visit visit)
{
    __shared__ int totals[WARP];
    const int lane = threadIdx.x % WARP;
    const int warp = own_warp();
    const int share = ((count - 1) / int(blockDim.x) + 1) * WARP;
    const int first = int(smaller(int64_t(warp) * share, count));
    const int end = first + min(share, count - first);
    int own = 0;
    for (int position = first + lane; position < end; position += WARP) {
        own += is_marked(position);
    }
    own = __reduce_add_sync(ALL_LANES, own);
    if (lane == 0) {
        totals[warp] = own;
    }
    __syncthreads();
    int before = __reduce_add_sync(ALL_LANES, lane < warp ? totals[lane] : 0);
    for (int start = first; start < end; start += WARP) {
        const bool marked = start + lane < end && is_marked(start + lane);
        const uint32_t marks = __ballot_sync(ALL_LANES, marked);
        if (start + lane < end) {
            visit(start + lane, marked, marks, before + __popc(marks & ((1U << lane) - 1)));
        }
        before += __popc(marks);
    }
    __syncthreads();
}

template <int BITS>
static __device__ __forceinline__ void list_columns(const reduced_matrix &form, int columns)
{
    if (threadIdx.x == 0 && columns > 0) {
        form.pivot_masks[(columns - 1) / (64 / BITS)] = 0;
    }
    enumerate(
        columns, [&](int column) { return form.pivot_rows[column] >= 0; },
        [&](int column, bool is_pivot, uint32_t marks, int before) {
            form.columns[is_pivot ? before : form.rank + column - before] = column;
            if (BITS == 8) {
                reinterpret_cast<uint8_t *>(form.pivot_masks)[column] = is_pivot ? 0xFF : 0;
            } else if (column % WARP == 0) {
                reinterpret_cast<uint32_t *>(form.pivot_masks)[column / WARP] = marks;
            }
        });
}

template <int BITS>
static __device__ __forceinline__ uint64_t unit_word(int64_t column, unsigned word)
{
    return column * BITS / 64 == word ? uint64_t(1) << column * BITS % 64 : 0;
}

static __device__ __forceinline__ const uint64_t *pivot_row(const reduced_matrix &form, int column)
{
    return form.rows + form.pivot_rows[column] * form.stride;
}

/* A free column's vector is that column of the reduced form, spread out to the pivot columns. */
template <int BITS>
static __device__ __forceinline__ uint64_t null_vector_word(const reduced_matrix &form,
                                                            int free_column, unsigned word)
{
    constexpr uint64_t LOW_BITS = BITS == 1 ? UINT64_MAX : 0x0101010101010101;
    uint64_t value = unit_word<BITS>(free_column, word);
    /* Only the pivots to the left of the free column have an entry in it. */
    const int64_t left = int64_t(free_column) * BITS - 64 * int64_t(word);
    uint64_t pivots = left > 0 ? form.pivot_masks[word] & LOW_BITS : 0;
    for (pivots &= left < 64 ? (uint64_t(1) << (left & 63)) - 1 : UINT64_MAX; pivots;
         pivots &= pivots - 1) {
        const int bit = __ffsll(pivots) - 1;
        const uint64_t *row = pivot_row(form, word * (64 / BITS) + bit / BITS);
        value |= uint64_t(row_entry(row, free_column, BITS)) << bit;
    }
    return value;
}

/* A system has a solution unless a row without a pivot has a right-hand side. A team of several
 * blocks votes through `inconsistent`, which is zero before. */
static __device__ __forceinline__ bool is_consistent(const team &blocks, const reduced_matrix &form,
                                                     int rows, uint32_t *inconsistent)
{
    uint64_t leftover = 0;
    for (int row = blocks.rank * blockDim.x + threadIdx.x; row < rows && form.rank < rows;
         row += blocks.size * blockDim.x) {
        for (int64_t word = form.extra; word < form.width && !form.taken[row]; word++) {
            leftover |= form.rows[row * form.stride + word];
        }
    }
    if (blocks.size == 1) {
        return !__syncthreads_or(leftover != 0);
    }
    if (leftover) {
        *inconsistent = true;
    }
    blocks.sync();
    return !*inconsistent;
}

static __device__ __forceinline__ void
write_numbers(const reduced_matrix &form, const elimination &job, int columns, bool consistent)
{
    if (threadIdx.x == 0 && job.ranks) {
        *job.ranks = form.rank;
    }
    if (threadIdx.x == 0 && job.nullities) {
        *job.nullities = columns - form.rank;
    }
    if (threadIdx.x == 0 && job.statuses) {
        const assay_status failure = failure_status(job.goal);
        *job.statuses = consistent ? ASSAY_OK : failure;
    }
    for (int i = threadIdx.x; i < min(int(job.a.rows), columns); i += blockDim.x) {
        if (job.pivots) {
            job.pivots[i] = i < form.rank ? form.columns[i] : -1;
        }
        if (job.rows && i >= form.rank) {
            job.rows[i] = -1;
        }
    }
    if (job.rows) {
        enumerate(
            int(job.a.rows), [&](int row) { return form.taken[row] != 0; },
            [&](int row, bool taken, uint32_t, int before) {
                if (taken) {
                    job.rows[before] = row;
                }
            });
    }
}

template <int BITS, int IN_FLIGHT>
static __device__ __forceinline__ void write_answers(const team &blocks, const reduced_matrix &form,
                                                     const elimination &job, uint32_t *inconsistent)
{
    const int columns = int(job.a.width / BITS);
    bool consistent = true;
    if (is_solving(job.goal)) {
        consistent = is_consistent(blocks, form, int(job.a.rows), inconsistent);
        fill_matrix<IN_FLIGHT>(blocks, job.out, [&](unsigned row, unsigned word) -> uint64_t {
            const bool zero = !consistent || form.pivot_rows[row] < 0;
            return zero ? 0 : pivot_row(form, row)[form.extra + word];
        });
    } else if (job.goal != WANT_RANK) {
        if (blocks.rank == 0) {
            list_columns<BITS>(form, columns);
        }
        blocks.sync();
    }
    if (job.goal == WANT_RREF) {
        fill_matrix<IN_FLIGHT>(blocks, job.out, [&](int row, unsigned word) -> uint64_t {
            if (row >= form.rank) {
                return 0;
            }
            const int column = form.columns[row];
            return (pivot_row(form, column)[word] & ~form.pivot_masks[word]) |
                   unit_word<BITS>(column, word);
        });
    } else if (job.goal == WANT_NULLSPACE) {
        fill_matrix<1>(blocks, job.out, [&](int row, unsigned word) -> uint64_t {
            const bool spare = row >= columns - form.rank;
            return spare ? 0 : null_vector_word<BITS>(form, form.columns[form.rank + row], word);
        });
    }
    if (blocks.rank == 0) {
        write_numbers(form, job, columns, consistent);
    }
}
