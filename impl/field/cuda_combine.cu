/* Products with a tiny A and a long B, such as an erasure code's, as combinations of B's rows.
 *
 * A thread holds 16 bytes of each of a group of rows of C, and adds to them its 16 bytes of every
 * row of B. The group's entries of A wait in shared memory, as masks over GF(2) and as tables for
 * byte permutes over GF(256). With so little arithmetic the tensor cores would not pay for the
 * transposing that they need.
 */
#include "field/cuda_products.cuh"
#include "field/cuda_store.cuh"
#include "gf256/multiplier.cuh"

enum {
    THREADS = 128,
    BLOCKS_A_MULTIPROCESSOR = 5,
    SPAN_BYTES = 16 * THREADS,
    ROWS_IN_FLIGHT = 4, /* of B */
    COMBINE_GROUP = 8,  /* rows of C that a block makes at a time */
};
static_assert(COMBINE_MAX_DEPTH % ROWS_IN_FLIGHT == 0);

using vector = uint32_t[4];

/* A group's entries of A, by column. */
template <int BITS>
struct coefficients;

template <>
struct coefficients<1> {
    uint32_t masks[COMBINE_MAX_DEPTH][COMBINE_GROUP];

    __device__ void set(int row, int column, unsigned entry, uint32_t)
    {
        masks[column][row] = -entry;
    }
    static __device__ uint32_t prepare(uint32_t entries)
    {
        return entries;
    }
    __device__ uint32_t product(int row, int column, uint32_t entries) const
    {
        return masks[column][row] & entries;
    }
};

template <>
struct coefficients<8> {
    uint4 low_and_middle[COMBINE_MAX_DEPTH][COMBINE_GROUP];
    uint32_t high[COMBINE_MAX_DEPTH][COMBINE_GROUP];

    __device__ void set(int row, int column, unsigned entry, uint32_t reduction)
    {
        const multiplier m = make_multiplier(entry, reduction);
        low_and_middle[column][row] = m.low_and_middle;
        high[column][row] = m.high;
    }
    static __device__ selectors prepare(uint32_t entries)
    {
        return selectors_of(entries);
    }
    __device__ uint32_t product(int row, int column, selectors entries) const
    {
        return times({low_and_middle[column][row], high[column][row]}, entries);
    }
};

/* Sixteen bytes from each of the rows from `first` on. Rows past the last are left undefined. */
template <bool ALIGNED>
static __device__ __forceinline__ void load_rows(vector (&rows)[ROWS_IN_FLIGHT], matrix b,
                                                 int first, int64_t byte)
{
    const uint8_t *start = matrix_row(b, first) + byte;
    const int count = int(b.rows) - first;
    if (8 * (byte + (ALIGNED ? 16 : 20)) > b.width) {
#pragma unroll
        for (int i = 0; i < 2 * ROWS_IN_FLIGHT; i++) {
            const uint64_t word = load_word(b, first + i / 2, byte / 8 + i % 2);
            rows[i / 2][i % 2 * 2] = uint32_t(word);
            rows[i / 2][i % 2 * 2 + 1] = uint32_t(word >> 32);
        }
        return;
    }
#pragma unroll
    for (int i = 0; i < ROWS_IN_FLIGHT; i++) {
        const uint8_t *bytes = start + i * b.stride;
        if constexpr (ALIGNED) {
            const uint4 v = i < count ? *reinterpret_cast<const uint4 *>(bytes) : uint4{};
            rows[i][0] = v.x, rows[i][1] = v.y, rows[i][2] = v.z, rows[i][3] = v.w;
        } else {
            const unsigned skew = uintptr_t(bytes) % 4;
            uint32_t words[5];
#pragma unroll
            for (int j = 0; j < 5; j++) {
                words[j] = i < count ? reinterpret_cast<const uint32_t *>(bytes - skew)[j] : 0;
            }
#pragma unroll
            for (int j = 0; j < 4; j++) {
                rows[i][j] = __funnelshift_r(words[j], words[j + 1], 8 * skew);
            }
        }
    }
}

/* Two rows at a time, since one instruction adds three terms. */
template <int BITS>
static __device__ __forceinline__ void add_two_rows(vector (&sums)[COMBINE_GROUP], int group_rows,
                                                    const coefficients<BITS> &a, int column,
                                                    const vector &first, const vector &second)
{
    decltype(a.prepare(0)) prepared[2][4];
#pragma unroll
    for (int j = 0; j < 4; j++) {
        prepared[0][j] = a.prepare(first[j]);
        prepared[1][j] = a.prepare(second[j]);
    }
#pragma unroll
    for (int row = 0; row < COMBINE_GROUP; row++) {
        if (row >= group_rows) {
            break;
        }
#pragma unroll
        for (int j = 0; j < 4; j++) {
            sums[row][j] ^=
                a.product(row, column, prepared[0][j]) ^ a.product(row, column + 1, prepared[1][j]);
        }
    }
}

/* Blocks that read the same span of B are launched together, so that they share it through L2. */
template <int BITS, bool ALIGNED>
static __global__ void __launch_bounds__(THREADS, BLOCKS_A_MULTIPROCESSOR)
    combine_rows(const __grid_constant__ product job, uint32_t reduction)
{
    __shared__ coefficients<BITS> a;
    __shared__ uint4 staged[COMBINE_GROUP][THREADS];
    const int64_t first_row = int64_t(blockIdx.x) * COMBINE_GROUP;
    const int group_rows = int(smaller(job.c.rows - first_row, COMBINE_GROUP));
    const int depth = int(job.b.rows);
    await_previous_kernel();
    for (int i = threadIdx.x; i < group_rows * (depth + 1 & ~1); i += THREADS) {
        const int row = i % group_rows;
        const int column = i / group_rows;
        const uint8_t *entries = matrix_row(job.a, first_row + row);
        a.set(row, column, column < depth ? row_entry(entries, column, BITS) : 0, reduction);
    }
    __syncthreads();

    for (int64_t byte = int64_t(blockIdx.y) * SPAN_BYTES; 8 * byte < job.c.width;
         byte += int64_t(gridDim.y) * SPAN_BYTES) {
        vector sums[COMBINE_GROUP] = {};
        for (int first = 0; first < depth; first += ROWS_IN_FLIGHT) {
            vector rows[ROWS_IN_FLIGHT];
            load_rows<ALIGNED>(rows, job.b, first, byte + 16 * threadIdx.x);
#pragma unroll
            for (int i = 0; i < ROWS_IN_FLIGHT; i += 2) {
                if (first + i < depth) {
                    add_two_rows(sums, group_rows, a, first + i, rows[i], rows[i + 1]);
                }
            }
        }
        const matrix c = matrix_block(job.c, first_row, 8 * byte, group_rows, 8 * SPAN_BYTES);
        const bool direct = ALIGNED && !job.add && c.width == 8 * SPAN_BYTES;
#pragma unroll
        for (int row = 0; row < COMBINE_GROUP; row++) {
            const uint4 sum = {sums[row][0], sums[row][1], sums[row][2], sums[row][3]};
            if (row < group_rows && direct) {
                reinterpret_cast<uint4 *>(matrix_row(c, row))[threadIdx.x] = sum;
            } else if (row < group_rows) {
                staged[row][threadIdx.x] = sum;
            }
        }
        if (!direct) {
            __syncthreads();
            store_block<BITS>(
                c.data, c.stride,
                {reinterpret_cast<uint8_t *>(staged), SPAN_BYTES, group_rows, int(c.width)},
                job.add);
            __syncthreads();
        }
    }
}

void multiply_by_combining(assay_context *context, const field *f, const product *job)
{
    /* Several waves of blocks even out the multiprocessors' loads. */
    constexpr int WAVES = 8;
    const bool aligned = has_aligned_rows(job->b, 16) && has_aligned_rows(job->c, 16);
    const int64_t groups = divide_up(job->c.rows, COMBINE_GROUP);
    const int64_t blocks = WAVES * BLOCKS_A_MULTIPROCESSOR * context->gpu.multiprocessors;
    const int64_t spans = divide_up(job->c.width, 8 * SPAN_BYTES);
    const auto kernel = f->bits == 1 ? aligned ? combine_rows<1, true> : combine_rows<1, false>
                        : aligned ? combine_rows<8, true>
                                     : combine_rows<8, false>;
    launch(context, kernel,
           {dim3(groups, smaller(spans, larger(blocks / groups, 1))), dim3(THREADS)}, *job,
           f->summary.reduction);
}
