/* Lyra2 in three launches. The first absorbs and the last finishes, at one thread a hash; the
 * states pass between them in global memory. The second fills and wanders at four lanes a hash, so
 * that few matrices can keep many warps busy.
 *
 * Lane j of a quad holds words j, 4 + j, 8 + j and 12 + j of the state, which is one column to mix,
 * and the first three of those of every cell. It touches no other lane's part of the matrix.
 */
#pragma once

#include "lyra2/cuda_sponge.cuh"

enum {
    QUAD = 4,
    WARP_HASHES = WARP / QUAD,
    SHARE_WORDS = CELL_WORDS / QUAD,
    END_THREADS = 128,     /* in a block of the first or last launch */
    MOST_STATES = 1 << 22, /* between launches: 512 MiB, and milliseconds of work */
};

/* Word j of every state, then word j + 1. */
struct state_array {
    uint64_t *words;
    int64_t count;

    __device__ __forceinline__ uint64_t &at(int64_t hash, int word) const
    {
        return words[word * count + hash];
    }
};

DEVICE int64_t thread_index()
{
    return int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
}

DEVICE void store_sponge(state_array states, int64_t hash, const sponge &s)
{
#pragma unroll
    for (int j = 0; j < STATE_WORDS; j++) {
        states.at(hash, j) = s.word[j];
    }
}

DEVICE sponge load_sponge(state_array states, int64_t hash)
{
    sponge s;
#pragma unroll
    for (int j = 0; j < STATE_WORDS; j++) {
        s.word[j] = states.at(hash, j);
    }
    return s;
}

/* A lane's part of the state, and of a cell. */
struct column {
    uint64_t word[STATE_WORDS / QUAD];
};

struct share {
    uint64_t word[SHARE_WORDS];
};

DEVICE uint64_t from_lane_above(uint64_t word, int distance)
{
    return __shfl_sync(ALL_LANES, word, (threadIdx.x + distance) % QUAD, QUAD);
}

/* Word 1 is the last that mixing finishes, so it stays while the others move to its diagonal. */
DEVICE void apply_round(column &s)
{
    uint64_t *w = s.word;
    mix(w[0], w[1], w[2], w[3]);
    w[0] = from_lane_above(w[0], 3);
    w[3] = from_lane_above(w[3], 2);
    w[2] = from_lane_above(w[2], 1);
    mix(w[0], w[1], w[2], w[3]);
    w[0] = from_lane_above(w[0], 1);
    w[3] = from_lane_above(w[3], 2);
    w[2] = from_lane_above(w[2], 3);
}

DEVICE share output(const column &s, share base)
{
#pragma unroll
    for (int k = 0; k < SHARE_WORDS; k++) {
        base.word[k] ^= s.word[k];
    }
    return base;
}

/* Every word moves up a lane, and from the last lane to the next word of the first. */
DEVICE share turned_output(const column &s, share base)
{
    const bool last = threadIdx.x % QUAD == QUAD - 1;
#pragma unroll
    for (int k = 0; k < SHARE_WORDS; k++) {
        const uint64_t sent = last ? s.word[(k + SHARE_WORDS - 1) % SHARE_WORDS] : s.word[k];
        base.word[k] ^= from_lane_above(sent, QUAD - 1);
    }
    return base;
}

DEVICE void take_sum(column &s, share x, share y)
{
#pragma unroll
    for (int k = 0; k < SHARE_WORDS; k++) {
        s.word[k] ^= x.word[k] + y.word[k];
    }
}

DEVICE uint64_t look_up(const column &s, uint32_t index)
{
    const uint64_t lower = index & 4 ? s.word[1] : s.word[0];
    const uint64_t upper = index & 4 ? s.word[3] : s.word[2];
    return __shfl_sync(ALL_LANES, index & 8 ? upper : lower, index % QUAD, QUAD);
}

/* A lane's words lie STRIDE apart. In shared memory that is a warp, so that each lane has banks of
 * its own. In global memory it is a quad, so that a row is contiguous. */
template <int STRIDE, class Index>
struct quad_matrix {
    uint64_t *words;
    uint32_t rows;
    Index cols;
    bool absent; /* a quad past the batch has none in global memory */

    __device__ __forceinline__ uint64_t *at(uint32_t row, Index col) const
    {
        return words + (Index(row) * cols + col) * (SHARE_WORDS * STRIDE);
    }

    __device__ __forceinline__ share load(uint32_t row, Index col) const
    {
        const uint64_t *cell = at(row, col);
        return absent ? share{} : share{{cell[0], cell[STRIDE], cell[2 * STRIDE]}};
    }

    __device__ __forceinline__ void store(uint32_t row, Index col, share x) const
    {
#pragma unroll
        for (int k = 0; k < SHARE_WORDS; k++) {
            if (!absent) {
                at(row, col)[k * STRIDE] = x.word[k];
            }
        }
    }

    /* Cells are loaded a round before their use. The last column has nothing after it. */
    __device__ __forceinline__ Index after(Index col) const
    {
        return col + 1 < cols ? col + 1 : col;
    }
};

using shared_matrix = quad_matrix<WARP, int>;
using global_matrix = quad_matrix<QUAD, int64_t>;

template <bool HAS_PARTNER, class Matrix>
DEVICE void fill_row(column &s, const Matrix &m, uint32_t row)
{
    const uint32_t partner = partner_row(row);
    share previous = m.load(row - 1, 0);
    share own = HAS_PARTNER ? m.load(partner, 0) : share{};
#pragma unroll
    for (decltype(m.cols) col = 0; col < m.cols; col++) {
        const share next_previous = m.load(row - 1, m.after(col));
        const share next_own = HAS_PARTNER ? m.load(partner, m.after(col)) : share{};
        take_sum(s, previous, own);
        apply_round(s);
        m.store(row, m.cols - 1 - col, output(s, previous));
        if constexpr (HAS_PARTNER) {
            m.store(partner, col, turned_output(s, own));
        }
        previous = next_previous;
        own = next_own;
    }
}

template <class Matrix>
DEVICE void visit(column &s, const Matrix &m, walk w, uint32_t chosen)
{
    share previous = m.load(w.previous, 0);
    share own = m.load(chosen, 0);
#pragma unroll
    for (decltype(m.cols) col = 0; col < m.cols; col++) {
        const share visited = m.load(w.row, col);
        const share next_previous = m.load(w.previous, m.after(col));
        const share next_own = m.load(chosen, m.after(col));
        take_sum(s, previous, own);
        apply_round(s);
        own = turned_output(s, own);
        m.store(chosen, col, own);
        m.store(w.row, col, output(s, chosen == w.row ? own : visited));
        previous = next_previous;
        own = next_own;
    }
}

/* Takes a state from absorbed to ready for its last permutations. Quads past the batch take part
 * too, since every shuffle is the whole warp's. */
template <class Matrix>
DEVICE void fill_and_wander(state_array states, const Matrix &m, int64_t time, bool indirect)
{
    const int64_t hash = thread_index() / QUAD;
    const int lane = threadIdx.x % QUAD;
    column s;
#pragma unroll
    for (int k = 0; k < STATE_WORDS / QUAD; k++) {
        s.word[k] = hash < states.count ? states.at(hash, QUAD * k + lane) : 0;
    }
#pragma unroll
    for (auto col = m.cols - 1; col >= 0; col--) {
        m.store(0, col, output(s, {}));
        apply_round(s);
    }
    fill_row<false>(s, m, 1);
    ROLLED
    for (uint32_t row = 2; row < m.rows; row++) {
        fill_row<true>(s, m, row);
    }
    uint32_t selector = 0;
    uint32_t chosen = 0;
    ROLLED
    for (walk w = first_visit(m.rows); w.pass <= time; w = next_visit(w, m.rows)) {
        selector = indirect ? look_up(s, selector) : 0;
        const uint64_t word = look_up(s, selector);
        chosen = is_power_of_two(m.rows) ? word & (m.rows - 1) : word % m.rows;
        visit(s, m, w, chosen);
    }
    take_sum(s, m.load(chosen, 0), {});
#pragma unroll
    for (int k = 0; k < STATE_WORDS / QUAD; k++) {
        if (hash < states.count) {
            states.at(hash, QUAD * k + lane) = s.word[k];
        }
    }
}

/* The middle launch has a warp in each block. */
struct three_launches {
    void (*absorb)(lyra2_job, state_array);
    void (*middle)(assay_lyra2_parameters, state_array, uint64_t *matrices);
    void (*finish)(lyra2_job, state_array);
    int shared_bytes;
    int64_t part;       /* the most hashes that go through them together */
    uint64_t *matrices; /* in global memory, for a part; NULL if they are in shared */
};

static inline void launch_in_parts(assay_context *context, const lyra2_job *job, three_launches how)
{
    const int64_t bytes = smaller(job->batch, how.part) * sizeof(sponge);
    auto *words = static_cast<uint64_t *>(workspace_take(context, ON_DEVICE, bytes));
    for (int64_t first = 0; first < job->batch && !failed(context); first += how.part) {
        const lyra2_job part = job_part(job, first, smaller(how.part, job->batch - first));
        const state_array states = {words, part.batch};
        const launch_shape ends = {dim3(divide_up(part.batch, END_THREADS)), dim3(END_THREADS)};
        const launch_shape middle = varying_shape(context, dim3(divide_up(part.batch, WARP_HASHES)),
                                                  dim3(WARP), how.shared_bytes);
        launch(context, how.absorb, ends, part, states);
        launch(context, how.middle, middle, part.shape, states, how.matrices);
        launch(context, how.finish, ends, part, states);
    }
}
