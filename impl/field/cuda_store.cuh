/* Writes C in aligned words, whatever the alignment of its rows. */
#pragma once

#include "core/launch.cuh"
#include "field/kernels.h"

/* A block of C on its way out. Its rows begin at any byte, and the 32-bit words that hold them are
 * all readable. */
struct staged_block {
    const uint8_t *data;
    int pitch, rows, width;
};

/* Adding is left to L2, so that a thread never waits for the old value, and blocks may add to the
 * same word. */
template <bool ADD>
static __device__ __forceinline__ void store_word(uint8_t *to, unsigned long long value)
{
    __builtin_assume(__isGlobal(to));
    if (ADD) {
        atomicXor(reinterpret_cast<unsigned long long *>(to), value);
    } else {
        *reinterpret_cast<unsigned long long *>(to) = value;
    }
}

/* The rows that some neighbouring lanes store together. They all have one alignment. */
struct row_series {
    uint8_t *to;
    const uint8_t *from;
    int64_t to_apart;
    int from_apart, count;
    unsigned lane, lanes;

    template <class Visit>
    static __device__ void walk(uint8_t *target, const uint8_t *source, int length,
                                int64_t target_apart, int source_apart, Visit visit)
    {
        target = kept(target);
#pragma unroll 2
        for (; length > 0; length--, target += target_apart, source += source_apart) {
            __builtin_assume(__isGlobal(target));
            visit(target, source);
        }
    }

    /* Visits the same byte of each row. */
    template <class Visit>
    __device__ void down(unsigned byte, Visit visit) const
    {
        walk(to + byte, from + byte, count, to_apart, from_apart, visit);
    }

    /* Visits this lane's words among so many from byte `first` on. The inner loop runs along the
     * row if there is only one. */
    template <class Visit>
    __device__ void words(unsigned first, unsigned total, Visit visit) const
    {
        const bool along = count == 1;
        const int own = (total + lanes - 1 - lane) >> (31 - __clz(lanes));
        unsigned byte = first + 8 * lane;
#pragma unroll 1
        for (int left = along ? 1 : own; left > 0; left--, byte += 8 * lanes) {
            walk(to + byte, from + byte, along ? own : count, along ? 8 * lanes : to_apart,
                 along ? 8 * lanes : from_apart, visit);
        }
    }
};

/* Over GF(2) both sides are aligned words, of which the last may be partial. */
template <bool ADD>
static __device__ __forceinline__ void store_bits(const row_series &rows, unsigned width)
{
    using word = unsigned long long;
    rows.words(0, width / 64, [](uint8_t *to, const uint8_t *from) {
        store_word<ADD>(to, *reinterpret_cast<const word *>(from));
    });
    if (width % 64 && rows.lane == 0) {
        const word mask = (1ULL << width % 64) - 1;
        rows.down(width / 64 * 8, [=](uint8_t *to, const uint8_t *from) {
            if (!ADD) {
                atomicAnd(reinterpret_cast<word *>(to), ~mask);
            }
            store_word<true>(to, *reinterpret_cast<const word *>(from) & mask);
        });
    }
}

/* Over GF(256) up to seven bytes at each end lie outside the aligned words. */
template <bool ADD>
static __device__ __forceinline__ void store_bytes(const row_series &rows, unsigned bytes)
{
    const unsigned head = min(bytes, -unsigned(uintptr_t(rows.to)) % 8);
    const unsigned body = (bytes - head) / 8 * 8;
    const unsigned skew = (unsigned(uintptr_t(rows.from)) + head) % 4;
    rows.words(head, body / 8, [=](uint8_t *to, const uint8_t *from) {
        const uint32_t *words = reinterpret_cast<const uint32_t *>(from - skew);
        const uint32_t low = __funnelshift_r(words[0], words[1], 8 * skew);
        const uint32_t high = __funnelshift_r(words[1], skew ? words[2] : 0, 8 * skew);
        store_word<ADD>(to, low | uint64_t(high) << 32);
    });
#pragma unroll 1
    for (unsigned edge = rows.lane; edge < bytes - body; edge += rows.lanes) {
        const unsigned byte = edge < head ? edge : body + edge;
        rows.down(byte, [](uint8_t *to, const uint8_t *from) { *to = ADD ? *to ^ *from : *from; });
    }
}

/* A thread has one row, or rows that are a multiple of eight apart. */
template <int BITS, bool ADD>
static __device__ __forceinline__ void store_rows(uint8_t *to, int64_t stride, staged_block from)
{
    const int most_lanes = blockDim.x >> min(32 - __clz(from.rows - 1), 3);
    const int log_lanes = 32 - __clz(max(min(from.width / 64, most_lanes), 1) - 1);
    const unsigned row = threadIdx.x >> log_lanes;
    const unsigned apart = blockDim.x >> log_lanes;
    const row_series rows = {to + row * stride,
                             from.data + row * from.pitch,
                             kept(apart * stride),
                             kept(int(apart * from.pitch)),
                             int((from.rows + apart - 1 - row) >> (31 - __clz(apart))),
                             threadIdx.x - (row << log_lanes),
                             1U << log_lanes};
    BITS == 1 ? store_bits<ADD>(rows, from.width) : store_bytes<ADD>(rows, from.width / 8);
}

/* All threads of the block take part. Their number is a power of two. */
template <int BITS>
static __device__ __forceinline__ void store_block(uint8_t *to, int64_t stride, staged_block from,
                                                   bool add)
{
    if (from.pitch == stride && from.width == 8 * from.pitch) {
        from.width *= from.rows;
        from.rows = 1;
    }
    add ? store_rows<BITS, true>(to, stride, from) : store_rows<BITS, false>(to, stride, from);
}

/* Blocks that share k add to C atomically, which takes whole aligned words. Returns the product
 * with such a C, cleared, and in the workspace if need be. */
product begin_shared_sums(assay_context *context, const field *f, product given);

/* The most workspace that it takes. */
static inline int64_t shared_sums_bytes(matrix c)
{
    return c.rows * 8 * matrix_words(c);
}

/* Writes or adds the sums to the given C, unless they are there. */
void deliver_sums(assay_context *context, const field *f, const product &given, matrix sums);
