/* Elimination of small matrices, each from start to finish in one block's shared memory.
 *
 * A thread owns a row, and no row moves. For each column the rows bid to be its pivot, and the
 * others then add their multiple of the winner. Rows are an odd number of 16-byte vectors apart, so
 * that a warp's accesses meet no bank conflicts. The answer is read straight off the result.
 */
#include "core/launch.cuh"
#include "field/cuda.h"
#include "gf256/multiplier.cuh"

enum { MAX_ROWS = 1024, MAX_SHARED_BYTES = 42 << 10, BLOCKS_A_MULTIPROCESSOR = 32 };

/* A bid is a row's number, with the inverse of its entry in the low byte. The lowest wins. */
constexpr uint32_t NO_BID = UINT32_MAX;

static __device__ __forceinline__ unsigned bidder(uint32_t bid)
{
    return bid >> 8;
}

/* Sizes are in vectors. The right-hand sides begin at a vector of their own. */
struct layout {
    int rows, columns;
    int a_vectors, vectors, stride;
};

struct chip {
    layout size;
    uint4 *matrix;
    uint4 *pivot; /* over GF(256), the pivot row's selectors: three vectors for each of its own */
    uint32_t *winners; /* for each column, the winning bid */
    int *columns;      /* the pivot columns from the front, and the free ones from the back */
};

static __device__ __forceinline__ uint64_t *words_of(const chip &c, int row)
{
    return reinterpret_cast<uint64_t *>(c.matrix + row * c.size.stride);
}

template <int BITS>
static __device__ __forceinline__ void load_matrix(const chip &c, const elimination &job)
{
    const int words = 2 * c.size.vectors;
    for (int i = threadIdx.x; i < c.size.rows * words; i += blockDim.x) {
        const int row = i / words;
        const int extra = i % words - 2 * c.size.a_vectors;
        uint64_t value = load_word(extra < 0 ? job.a : job.b, row, extra < 0 ? i % words : extra);
        if (job.goal == WANT_INVERSE && extra == row * BITS / 64) {
            value = uint64_t(1) << row * BITS % 64;
        }
        words_of(c, row)[i % words] = value;
    }
    for (int column = threadIdx.x; column < c.size.columns; column += blockDim.x) {
        c.winners[column] = NO_BID;
    }
    __syncthreads();
}

/* Scales the pivot row to lead with 1, and leaves its selectors for the others. */
static __device__ __forceinline__ void share_pivot_row(const chip &c, const multiplier_table &table,
                                                       uint32_t bid, int first_vector)
{
    uint32_t *row = reinterpret_cast<uint32_t *>(words_of(c, bidder(bid)));
    for (int i = 4 * first_vector + threadIdx.x; i < 4 * c.size.vectors; i += blockDim.x) {
        row[i] = times(multiplier_of(table, bid & 0xFF), selectors_of(row[i]));
        reinterpret_cast<selectors *>(c.pivot)[i] = selectors_of(row[i]);
    }
    __syncthreads();
}

template <int BITS>
static __device__ __forceinline__ void add_pivot_row(const chip &c, const multiplier_table &table,
                                                     uint32_t bid, unsigned factor,
                                                     int first_vector)
{
    uint4 *own = c.matrix + threadIdx.x * c.size.stride;
    const multiplier m = BITS == 1 ? multiplier{} : multiplier_of(table, factor);
    for (int i = first_vector; i < c.size.vectors; i++) {
        uint4 term;
        if constexpr (BITS == 1) {
            term = c.matrix[bidder(bid) * c.size.stride + i];
        } else {
            const uint4 p = c.pivot[3 * i], q = c.pivot[3 * i + 1], r = c.pivot[3 * i + 2];
            term = {times(m, {p.x, p.y, p.z}), times(m, {p.w, q.x, q.y}), times(m, {q.z, q.w, r.x}),
                    times(m, {r.y, r.z, r.w})};
        }
        const uint4 old = own[i];
        own[i] = {old.x ^ term.x, old.y ^ term.y, old.z ^ term.z, old.w ^ term.w};
    }
}

/* Returns the rank, and sets `taken` in the threads whose rows hold a pivot. */
template <int BITS>
static __device__ __forceinline__ int reduce(const chip &c, const multiplier_table &table,
                                             bool fully, bool &taken)
{
    int rank = 0;
    for (int column = 0; column < c.size.columns; column++) {
        const bool active = threadIdx.x < c.size.rows && (fully || !taken);
        const unsigned entry = active ? row_entry(words_of(c, threadIdx.x), column, BITS) : 0;
        if (__ffs(__ballot_sync(ALL_LANES, entry && !taken)) == threadIdx.x % WARP + 1) {
            atomicMin(&c.winners[column],
                      threadIdx.x << 8 | (BITS == 1 ? 1 : table.inverses[entry]));
        }
        __syncthreads();
        const uint32_t bid = c.winners[column];
        if (threadIdx.x == 0) {
            c.columns[bid == NO_BID ? c.size.columns - 1 - (column - rank) : rank] = column;
        }
        if (bid == NO_BID) {
            continue;
        }
        rank++;
        if (BITS == 8) {
            share_pivot_row(c, table, bid, column * BITS / 128);
        }
        if (bidder(bid) == threadIdx.x) {
            taken = true;
        } else if (entry) {
            add_pivot_row<BITS>(c, table, bid, entry, column * BITS / 128);
        }
    }
    __syncthreads();
    return rank;
}

/* The row whose pivot is in this column, or NULL. */
static __device__ __forceinline__ const uint64_t *pivot_row(const chip &c, int column)
{
    const uint32_t bid = c.winners[column];
    return bid == NO_BID ? nullptr : words_of(c, bidder(bid));
}

template <int BITS>
static __device__ __forceinline__ uint64_t null_vector_word(const chip &c, int free_column,
                                                            int word)
{
    uint64_t value = 0;
    for (int column = word * 64 / BITS; column < min((word + 1) * 64 / BITS, c.size.columns);
         column++) {
        const uint64_t *row = pivot_row(c, column);
        value |= uint64_t(row ? row_entry(row, free_column, BITS) : column == free_column)
                 << column * BITS % 64;
    }
    return value;
}

template <int BITS>
static __device__ __forceinline__ uint64_t answer_word(const chip &c, goal wanted, int rank,
                                                       int64_t row, int word)
{
    if (wanted == WANT_RREF) {
        return row < rank ? pivot_row(c, c.columns[row])[word] : 0;
    }
    if (wanted == WANT_NULLSPACE) {
        const int64_t index = c.size.columns - 1 - row;
        return index >= rank ? null_vector_word<BITS>(c, c.columns[index], word) : 0;
    }
    const uint64_t *source = pivot_row(c, int(row));
    return source ? source[2 * c.size.a_vectors + word] : 0;
}

/* A system has a solution unless a row without a pivot has a right-hand side. */
static __device__ __forceinline__ bool is_consistent(const chip &c, bool taken)
{
    uint64_t leftover = 0;
    if (threadIdx.x < c.size.rows && !taken) {
        for (int word = 2 * c.size.a_vectors; word < 2 * c.size.vectors; word++) {
            leftover |= words_of(c, threadIdx.x)[word];
        }
    }
    return !__syncthreads_or(leftover != 0);
}

static __device__ __forceinline__ void write_numbers(const chip &c, const elimination &job,
                                                     int rank, bool taken, bool consistent)
{
    if (threadIdx.x == 0 && job.ranks) {
        *job.ranks = rank;
    }
    if (threadIdx.x == 0 && job.nullities) {
        *job.nullities = c.size.columns - rank;
    }
    if (threadIdx.x == 0 && job.statuses) {
        const assay_status trouble = job.goal == WANT_INVERSE ? ASSAY_SINGULAR : ASSAY_NO_SOLUTION;
        *job.statuses = consistent ? ASSAY_OK : trouble;
    }
    const bool listed = threadIdx.x < min(c.size.rows, c.size.columns);
    if (job.pivots && listed) {
        job.pivots[threadIdx.x] = threadIdx.x < rank ? c.columns[threadIdx.x] : -1;
    }
    if (job.rows && listed && threadIdx.x >= rank) {
        job.rows[threadIdx.x] = -1;
    }
    if (job.rows && taken) {
        int earlier = 0;
        for (int i = 0; i < rank; i++) {
            earlier += bidder(c.winners[c.columns[i]]) < threadIdx.x;
        }
        job.rows[earlier] = threadIdx.x;
    }
}

template <int BITS>
static __global__ void __launch_bounds__(MAX_ROWS)
    eliminate(const __grid_constant__ elimination batch, const __grid_constant__ field_summary f,
              layout size)
{
    extern __shared__ uint4 shared[];
    __shared__ multiplier_table table;
    chip c = {size, shared, shared + size.rows * size.stride};
    c.winners = reinterpret_cast<uint32_t *>(c.pivot + 3 * size.vectors);
    c.columns = reinterpret_cast<int *>(c.winners + size.columns);
    if (BITS == 8) {
        fill_table(table, f);
    }
    await_previous_kernel();
    for (int64_t index = blockIdx.x; index < batch.count; index += gridDim.x) {
        load_matrix<BITS>(c, batch_member(&batch, BITS, index));
        bool taken = false;
        const int rank = reduce<BITS>(c, table, batch.goal != WANT_RANK, taken);
        const bool consistent = is_consistent(c, taken);
        const elimination job = batch_member(&batch, BITS, index);
        const int words = int(matrix_words(job.out));
        for (unsigned i = threadIdx.x; i < job.out.rows * words; i += blockDim.x) {
            const uint64_t value = answer_word<BITS>(c, job.goal, rank, i / words, i % words);
            put_word(job.out, i / words, i % words, consistent ? value : 0, false);
        }
        write_numbers(c, job, rank, taken, consistent);
        __syncthreads();
    }
}

bool cuda_eliminate_on_chip(assay_context *context, const field *f, const elimination *job)
{
    const int64_t rows = job->a.rows;
    const int64_t columns = job->a.width / f->bits;
    const int64_t a_vectors = divide_up(job->a.width, 128);
    const int64_t vectors = a_vectors + divide_up(right_hand_width(job), 128);
    const int64_t stride = vectors | 1;
    const int64_t bytes = 16 * (rows * stride + 3 * vectors) + 8 * columns;
    if (rows > MAX_ROWS || bytes > MAX_SHARED_BYTES ||
        job->out.rows * matrix_words(job->out) > INT32_MAX) {
        return false;
    }
    const int64_t blocks =
        smaller(job->count, BLOCKS_A_MULTIPROCESSOR * context->gpu.multiprocessors);
    const layout size = {int(rows), int(columns), int(a_vectors), int(vectors), int(stride)};
    launch(context, f->bits == 1 ? eliminate<1> : eliminate<8>,
           {dim3(blocks), dim3(round_up(larger(rows, 1), WARP)), int(bytes)}, *job, f->summary,
           size);
    return true;
}
