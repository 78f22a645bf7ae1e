/* Brings one chunk of each operand of a fused product into shared memory, and packs it there. */
#pragma once

#include "field/cuda_fused.cuh"
#include "gf256/expansion.cuh"

/* The part of an operand that one tile takes in one chunk. */
struct raw_block {
    int count; /* of rows along k */
    int depth; /* in bits */
};

/* Starts copying 16 aligned bytes to shared memory. */
static __device__ __forceinline__ void copy_vector(void *to, const void *from)
{
    asm volatile(
        "cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(uint32_t(__cvta_generic_to_shared(to))),
        "l"(from)
        : "memory");
}

/* Starts copying some rows as the aligned vectors that cover them, a thread taking the same vector
 * of every few runs. Only near the end of the matrix does it matter that these cover more. */
template <bool NEAR_END>
static __device__ __forceinline__ void copy_runs(uint8_t *shared, const fused_operand &operand,
                                                 const uint8_t *data, unsigned rows,
                                                 unsigned row_bytes)
{
    const unsigned run = operand.vectors.quotient(threadIdx.x);
    const unsigned byte = VECTOR_BYTES * (threadIdx.x - run * operand.vectors.value);
    const unsigned run_bytes = (operand.run_rows - 1) * operand.raw_pitch + row_bytes;
    const unsigned rows_apart = operand.runs_at_once * operand.run_rows;
    if (int(run) >= operand.runs_at_once || byte >= run_bytes + VECTOR_BYTES - 1) {
        return;
    }
    unsigned row = run * operand.run_rows;
    const uint8_t *from = kept(data + row * operand.m.stride + byte);
    unsigned to = uintptr_t(data) % VECTOR_BYTES + row * operand.raw_pitch + byte;
    const int64_t from_apart = kept(rows_apart * operand.m.stride);
    const unsigned to_apart = kept(rows_apart * operand.raw_pitch);
#pragma unroll 1
    for (; row < rows; row += rows_apart) {
        const uint8_t *vector =
            reinterpret_cast<const uint8_t *>(uintptr_t(from) & -uintptr_t(VECTOR_BYTES));
        uint8_t *place =
            shared + operand.raw_offset + (to / VECTOR_BYTES + row / BAND_ROWS) * VECTOR_BYTES;
        if (!NEAR_END || vector + VECTOR_BYTES <= operand.end) {
            copy_vector(place, vector);
        } else {
#pragma unroll 1
            for (int i = 0; vector + i < operand.end; i++) {
                place[i] = vector[i];
            }
        }
        from += from_apart;
        to += to_apart;
    }
}

template <int BITS>
static __device__ __forceinline__ raw_block start_copy(uint8_t *shared, const fused_plan &plan,
                                                       const fused_operand &operand, int tile,
                                                       int chunk)
{
    const unsigned first = unsigned(tile) * operand.tile;
    const unsigned first_k = unsigned(chunk) * (plan.steps * (STEP_BITS / BITS));
    const unsigned count = min(unsigned(operand.count) - first, unsigned(operand.tile));
    const unsigned k = min(unsigned(plan.k) - first_k, plan.steps * (STEP_BITS / BITS));
    const unsigned rows = operand.across ? k : count;
    const uint8_t *data = matrix_row(operand.m, operand.across ? first_k : first) +
                          (operand.across ? first : first_k) / (8 / BITS);
    const unsigned row_bytes = ((operand.across ? count : k) * BITS + 7) / 8;
    const bool near_end =
        data + (rows - 1) * operand.m.stride + VECTOR_BYTES * operand.vectors.value > operand.end;
    near_end ? copy_runs<true>(shared, operand, data, rows, row_bytes)
             : copy_runs<false>(shared, operand, data, rows, row_bytes);
    return {int(count), int(k * BITS)};
}

struct raw_operand {
    const uint8_t *shared;
    unsigned start, pitch;

    /* Every block of an operand begins at the same place within a vector. */
    __device__ raw_operand(const uint8_t *memory, const fused_operand &operand)
        : shared(memory), start(operand.raw_offset + uintptr_t(operand.m.data) % VECTOR_BYTES),
          pitch(operand.raw_pitch)
    {
    }
    __device__ unsigned offset(unsigned row, unsigned word) const
    {
        return start + row * pitch + row / BAND_ROWS * VECTOR_BYTES + 4 * word;
    }
    /* The word at `offset + further`, where `further` is a multiple of four. */
    template <bool ALIGNED>
    __device__ uint32_t word(unsigned offset, unsigned further) const
    {
        const auto *pair =
            reinterpret_cast<const uint32_t *>(shared + (ALIGNED ? offset : offset & ~3) + further);
        return ALIGNED ? pair[0] : __funnelshift_r(pair[0], pair[1], 8 * offset);
    }
    /* One word of each of some rows of a band. */
    template <bool ALIGNED, int COUNT>
    __device__ void column(uint32_t (&words)[COUNT], unsigned first_row, unsigned word_index) const
    {
        const unsigned first = offset(first_row, word_index);
#pragma unroll
        for (unsigned i = 0; i < COUNT; i++) {
            words[i] = word<ALIGNED>(first + i % 4 * pitch, i / 4 * 4 * pitch);
        }
    }
};

/* Think of a packed operand as one share high, with its shares side by side. That long strip is
 * cut into slabs. */
struct packed_operand {
    uint8_t *data;
    unsigned slab_bytes;
    unsigned words; /* along k, in each share */

    __device__ packed_operand(uint8_t *shared, const fused_plan &plan, const fused_operand &operand)
        : data(shared + operand.packed_offset), slab_bytes(operand.slab_bytes),
          words(plan.steps * STEP_WORDS)
    {
    }
    /* Where a word's column lies before the swizzle. */
    __device__ unsigned column(unsigned share, unsigned word) const
    {
        const unsigned along = share * words + word;
        return along / 32 * slab_bytes + along % 32 * 4;
    }
    /* The first column of a share that begins a run of so many in one slab. */
    template <int RUN>
    __device__ unsigned run_column(unsigned share) const
    {
        return RUN > 1 ? share / RUN * slab_bytes : column(share, 0);
    }
    /* In row `row + 8 * eights`. */
    __device__ uint32_t &at(unsigned column, unsigned row, unsigned eights = 0) const
    {
        uint8_t *bytes = data + (column ^ row % 8 * VECTOR_BYTES) + row * SLAB_ROW_BYTES;
        return *reinterpret_cast<uint32_t *>(bytes + eights * 8 * SLAB_ROW_BYTES);
    }
};

/* The bits of a word along k that are inside the matrix. */
static __device__ __forceinline__ uint32_t depth_mask(raw_block block, int word)
{
    return __funnelshift_lc(UINT32_MAX, 0, max(block.depth - 32 * word, 0));
}

static __device__ __forceinline__ unsigned words_to_pack(const fused_operand &operand,
                                                         raw_block block)
{
    const unsigned depth = block.depth;
    return operand.padded ? steps_for(depth) * STEP_WORDS : (depth + 31) / 32;
}

/* The packed row for a row of X, among 16. A thread's two rows of sums are thus neighbours in C. */
static __device__ __forceinline__ unsigned x_row(unsigned row)
{
    return row / 2 + row % 2 * 8;
}

/* A thread takes one word from every eighth row of two shares. */
template <int BITS, bool ALIGNED>
static __device__ __forceinline__ void pack_x_along(packed_operand to, raw_operand from,
                                                    const fused_operand &x, raw_block block)
{
    constexpr unsigned ROWS = 2 * X_SHARE, COUNT = ROWS / 8;
    const unsigned last_row = block.count - 1;
    const unsigned threads_down = last_row / ROWS * 8 + min(last_row % ROWS + 1, 8U);
    const unsigned words = words_to_pack(x, block);
#pragma unroll 1
    for (unsigned piece = threadIdx.x; piece < threads_down * x.pieces.value; piece += blockDim.x) {
        const unsigned down = x.pieces.quotient(piece);
        const unsigned word = piece - down * x.pieces.value;
        const unsigned first_row = down / 8 * ROWS + down % 8;
        const uint32_t mask = BITS == 1 ? depth_mask(block, word) : UINT32_MAX;
        const unsigned first = from.offset(first_row, mask ? word : 0);
        const unsigned columns[2] = {to.column(down / 8 * 2, word),
                                     to.column(down / 8 * 2 + 1, word)};
        const auto load = [&](unsigned i) {
            return from.word<ALIGNED>(first, 8 * i * from.pitch + i / 4 * VECTOR_BYTES) & mask;
        };
        const auto store = [&](unsigned i, uint32_t value) {
            to.at(columns[0] + i / 8 * (columns[1] - columns[0]), x_row(down % 8) + i % 2 * 4,
                  i % 8 / 2 * 2) = value;
        };
        if (word >= words) {
            continue;
        }
        if (first_row + ROWS - 8 <= last_row) {
            uint32_t values[COUNT];
#pragma unroll
            for (unsigned i = 0; i < COUNT; i++) {
                values[i] = load(i);
            }
#pragma unroll
            for (unsigned i = 0; i < COUNT; i++) {
                store(i, values[i]);
            }
        } else {
#pragma unroll
            for (unsigned i = 0; i < COUNT; i++) {
                if (first_row + 8 * i > last_row) {
                    break;
                }
                store(i, load(i));
            }
        }
    }
}

/* Over GF(256) only. A thread turns 16 rows of four entries into four vectors, in an order of its
 * own that keeps neighbours out of each other's banks. */
template <bool ALIGNED>
static __device__ __forceinline__ void pack_x_across(packed_operand to, raw_operand from,
                                                     const fused_operand &x, raw_block block)
{
    const unsigned vectors = (unsigned(block.depth) + 8 * VECTOR_BYTES - 1) / (8 * VECTOR_BYTES);
#pragma unroll 1
    for (unsigned piece = threadIdx.x; piece < vectors * x.pieces.value; piece += blockDim.x) {
        const unsigned vector = x.pieces.quotient(piece);
        const unsigned across = piece - vector * x.pieces.value;
        const unsigned order = across / 4 % 2 * 2;
        uint32_t words[16];
        from.column<ALIGNED>(words, 16 * vector, across);
#pragma unroll
        for (int i = 0; i < 16; i += 4) {
            transpose_bytes(words[i], words[i + 1], words[i + 2], words[i + 3], order);
        }
        const unsigned column = to.column(4 * across / X_SHARE, 4 * vector);
#pragma unroll
        for (unsigned i = 0; i < 4; i++) {
            const unsigned row = x_row(across % 4 * 4 + (i & 2 ^ order));
            reinterpret_cast<uint4 &>(to.at(column, row, across / 4 % 4 * 2 + i % 2)) = {
                words[i], words[i + 4], words[i + 8], words[i + 12]};
        }
    }
}

/* A thread takes a square of entries that is one word long each way, and a warp four such squares
 * for a whole step. Thread q of a quad is to get the q-th quarter of a share's bytes of C, and its
 * sums belong to rows 2q and 2q + 1 of every eight. */
template <int BITS, int Y_SHARE, bool ALIGNED>
static __device__ __forceinline__ void pack_y(packed_operand to, raw_operand from,
                                              const fused_operand &y, raw_block block,
                                              const field_summary &f)
{
    constexpr unsigned SIDE = 32 / BITS, THREAD_BYTES = Y_SHARE / 32;
    const unsigned words = words_to_pack(y, block);
    const unsigned pieces = (words + STEP_WORDS - 1) / STEP_WORDS * STEP_WORDS * y.pieces.value;
#pragma unroll 1
    for (unsigned piece = threadIdx.x; piece < pieces; piece += blockDim.x) {
        const unsigned step = y.pieces.quotient(piece / STEP_WORDS);
        const unsigned square = piece / STEP_WORDS - step * y.pieces.value;
        const unsigned word = step * STEP_WORDS + piece % STEP_WORDS;
        const int bits_left = BITS * (block.count - int(SIDE * square));
        const uint32_t mask = depth_mask(block, word);
        if (word >= words || bits_left <= 0) {
            continue;
        }
        uint32_t entries[SIDE];
        const unsigned inside = mask ? word : 0;
        from.column<ALIGNED>(entries, SIDE * (y.across ? inside : square),
                             y.across ? square : inside);
        if (y.across) {
            transpose_entries(entries);
        }
        const unsigned column = to.column(square / THREAD_BYTES, word);
#pragma unroll
        for (int byte = 0; byte < 4; byte++) {
            if (8 * byte >= bits_left) {
                break;
            }
            uint32_t rows[8];
            if constexpr (BITS == 8) {
                expand_entries(rows, entries[byte] & mask, f);
            }
            const unsigned quarter =
                square % THREAD_BYTES * (4 / THREAD_BYTES) + byte / THREAD_BYTES;
#pragma unroll
            for (int bit = 0; bit < 8; bit++) {
                to.at(column, 2 * quarter + bit % 2, byte % THREAD_BYTES * 4 + bit / 2) =
                    BITS == 8 ? rows[bit] : entries[(8 * byte + bit) % SIDE] & mask;
            }
        }
    }
}

template <int BITS>
static __device__ __forceinline__ void pack_x(uint8_t *shared, const fused_plan &plan,
                                              raw_block block)
{
    const packed_operand to(shared, plan, plan.x);
    const raw_operand from(shared, plan.x);
    const bool aligned = BITS == 1 || (from.start | from.pitch) % 4 == 0;
    if (BITS == 8 && plan.x.across) {
        aligned ? pack_x_across<true>(to, from, plan.x, block)
                : pack_x_across<false>(to, from, plan.x, block);
    } else {
        aligned ? pack_x_along<BITS, true>(to, from, plan.x, block)
                : pack_x_along<BITS, false>(to, from, plan.x, block);
    }
}
