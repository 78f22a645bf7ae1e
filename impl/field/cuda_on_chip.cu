/* Elimination of small matrices, each from start to finish in one block's shared memory.
 *
 * A thread owns a row, and no row moves. For each column the first eligible row is the pivot, and
 * the others then add their multiple of it. A wide matrix passes a run of free columns in one step.
 * Rows are an odd number of 16-byte vectors apart, so that a warp's accesses meet no bank
 * conflicts. The answer is read straight off the result.
 */
#include "field/cuda_answers.cuh"
#include "field/cuda_on_chip.cuh"
#include "gf256/multiplier.cuh"

enum { MAX_ROWS = 1024, MAX_SHARED_BYTES = 42 << 10, BLOCKS_A_MULTIPROCESSOR = 32 };

/* A candidate is a row's number, with the inverse of its entry in the low byte. The lowest wins. */
constexpr uint32_t NO_CANDIDATE = UINT32_MAX;

static __device__ __forceinline__ unsigned row_of(uint32_t candidate)
{
    return candidate >> 8;
}

/* Sizes are in vectors. The right-hand sides begin at a vector of their own. */
struct layout {
    int rows, columns;
    int a_vectors, vectors, stride;
};

struct shared_storage {
    layout size;
    uint4 *matrix;
    uint4 *pivot; /* over GF(256), the pivot row's selectors: three vectors for each of its own */
    uint32_t *winners;     /* for each column, the candidate that won */
    int32_t *next_columns; /* for a free column, the next that has a pivot */
};

static __device__ __forceinline__ uint64_t *words_of(const shared_storage &s, int row)
{
    return reinterpret_cast<uint64_t *>(s.matrix + row * s.size.stride);
}

template <int BITS>
static __device__ __forceinline__ void load_matrix(const shared_storage &s, const elimination &job)
{
    const int words = 2 * s.size.vectors;
    for (int i = threadIdx.x; i < s.size.rows * words; i += blockDim.x) {
        const int row = i / words;
        const int extra = i % words - 2 * s.size.a_vectors;
        uint64_t value = load_word(extra < 0 ? job.a : job.b, row, extra < 0 ? i % words : extra);
        if (job.goal == WANT_INVERSE && extra == row * BITS / 64) {
            value = uint64_t(1) << row * BITS % 64;
        }
        words_of(s, row)[i % words] = value;
    }
    for (int column = threadIdx.x; column < s.size.columns; column += blockDim.x) {
        s.winners[column] = NO_CANDIDATE;
        s.next_columns[column] = s.size.columns;
    }
    __syncthreads();
}

/* Scales the pivot row to lead with 1, and leaves its selectors for the others. */
static __device__ __forceinline__ void share_pivot_row(const shared_storage &s,
                                                       const multiplier_table &table,
                                                       uint32_t candidate, int first_vector)
{
    uint32_t *row = reinterpret_cast<uint32_t *>(words_of(s, row_of(candidate)));
    for (int i = 4 * first_vector + threadIdx.x; i < 4 * s.size.vectors; i += blockDim.x) {
        row[i] = times(multiplier_of(table, candidate & 0xFF), selectors_of(row[i]));
        reinterpret_cast<selectors *>(s.pivot)[i] = selectors_of(row[i]);
    }
    __syncthreads();
}

template <int BITS>
static __device__ __forceinline__ void
add_pivot_row(const shared_storage &s, const multiplier_table &table, uint32_t candidate,
              unsigned factor, int first_vector)
{
    uint4 *own = s.matrix + threadIdx.x * s.size.stride;
    const multiplier m = BITS == 1 ? multiplier{} : multiplier_of(table, factor);
    for (int i = first_vector; i < s.size.vectors; i++) {
        uint4 term;
        if constexpr (BITS == 1) {
            term = s.matrix[row_of(candidate) * s.size.stride + i];
        } else {
            const uint4 p = s.pivot[3 * i], q = s.pivot[3 * i + 1], r = s.pivot[3 * i + 2];
            term = {times(m, {p.x, p.y, p.z}), times(m, {p.w, q.x, q.y}), times(m, {q.z, q.w, r.x}),
                    times(m, {r.y, r.z, r.w})};
        }
        const uint4 old = own[i];
        own[i] = {old.x ^ term.x, old.y ^ term.y, old.z ^ term.z, old.w ^ term.w};
    }
}

/* The first column in which a row without a pivot is not zero. Such rows are known to be zero up to
 * `column`. */
template <int BITS>
static __device__ __forceinline__ int next_pivot_column(const shared_storage &s, int column,
                                                        bool eligible)
{
    int lead = s.size.columns;
    for (int word = column * BITS / 64; eligible && word < 2 * s.size.a_vectors; word++) {
        if (const uint64_t entries = words_of(s, threadIdx.x)[word]) {
            lead = (64 * word + __ffsll(entries) - 1) / BITS;
            break;
        }
    }
    lead = __reduce_min_sync(ALL_LANES, lead);
    if (threadIdx.x % WARP == 0) {
        atomicMin(&s.next_columns[column], lead);
    }
    __syncthreads();
    return s.next_columns[column];
}

/* Returns the rank, and sets `taken` in the threads whose rows hold a pivot. */
template <int BITS>
static __device__ __forceinline__ int reduce(const shared_storage &s, const multiplier_table &table,
                                             bool fully, bool &taken)
{
    int rank = 0;
    for (int column = 0; column < s.size.columns && rank < s.size.rows; column++) {
        const bool active = threadIdx.x < s.size.rows && (fully || !taken);
        const unsigned entry = active ? row_entry(words_of(s, threadIdx.x), column, BITS) : 0;
        if (__ffs(__ballot_sync(ALL_LANES, entry && !taken)) == threadIdx.x % WARP + 1) {
            atomicMin(&s.winners[column],
                      threadIdx.x << 8 | (BITS == 1 ? 1 : table.inverses[entry]));
        }
        __syncthreads();
        const uint32_t candidate = s.winners[column];
        if (candidate == NO_CANDIDATE) {
            /* A search costs a step of its own, so it waits until most columns must be free. */
            if (s.size.columns - column > 2 * (s.size.rows - rank)) {
                column = next_pivot_column<BITS>(s, column, active && !taken) - 1;
            }
            continue;
        }
        rank++;
        if (BITS == 8) {
            share_pivot_row(s, table, candidate, column * BITS / 128);
        }
        if (row_of(candidate) == threadIdx.x) {
            taken = true;
        } else if (entry) {
            add_pivot_row<BITS>(s, table, candidate, entry, column * BITS / 128);
        }
    }
    __syncthreads();
    return rank;
}

template <int BITS>
static __global__ void __launch_bounds__(MAX_ROWS)
    eliminate(const __grid_constant__ elimination batch, const __grid_constant__ field_summary f,
              layout size)
{
    extern __shared__ uint4 shared[];
    __shared__ multiplier_table table;
    shared_storage s = {size, shared, shared + size.rows * size.stride};
    uint64_t *pivot_masks = reinterpret_cast<uint64_t *>(s.pivot + 3 * size.vectors);
    s.winners = reinterpret_cast<uint32_t *>(pivot_masks + 2 * size.a_vectors);
    reduced_matrix form = {words_of(s, 0), 2 * size.stride, 2 * size.a_vectors, 2 * size.vectors};
    form.pivot_rows = reinterpret_cast<int32_t *>(s.winners);
    form.pivot_masks = pivot_masks;
    form.columns = form.pivot_rows + size.columns;
    s.next_columns = form.columns; /* which is filled in only later */
    form.taken = reinterpret_cast<uint8_t *>(form.columns + size.columns);
    if (BITS == 8) {
        fill_table(table, f);
    }
    await_previous_kernel();
    for (int64_t index = blockIdx.x; index < batch.count; index += gridDim.x) {
        load_matrix<BITS>(s, batch_member(&batch, BITS, index));
        bool taken = false;
        form.rank = reduce<BITS>(s, table, batch.goal != WANT_RANK, taken);
        if (threadIdx.x < size.rows) {
            form.taken[threadIdx.x] = taken;
        }
        for (int column = threadIdx.x; column < size.columns; column += blockDim.x) {
            form.pivot_rows[column] =
                s.winners[column] == NO_CANDIDATE ? -1 : int(row_of(s.winners[column]));
        }
        __syncthreads();
        write_answers<BITS, 1>(block_alone(), form, batch_member(&batch, BITS, index), nullptr);
        __syncthreads();
    }
}

bool eliminate_on_chip(assay_context *context, const field *f, const elimination *job)
{
    const int64_t rows = job->a.rows;
    const int64_t columns = job->a.width / f->bits;
    const int64_t a_vectors = divide_up(job->a.width, 128);
    const int64_t vectors = a_vectors + divide_up(right_hand_width(job), 128);
    const int64_t stride = vectors | 1;
    const int64_t bytes = 16 * (rows * stride + 3 * vectors + a_vectors) + 8 * columns + rows;
    if (rows > MAX_ROWS || bytes > MAX_SHARED_BYTES) {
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
