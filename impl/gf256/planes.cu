/* Splits GF(256) operands into the 24 GF(2) matrices of a product by bit planes.
 *
 * A thread takes 32 entries along k, turns them into eight planes, and writes the sum of planes
 * that each form of the bilinear algorithm names. A row of the result is its 24 segments, end to
 * end.
 */
#include "gf256/planes.cuh"

#include "field/cuda_rows.cuh"
#include "field/cuda_transpose.cuh"

enum { RUN = 32, RUNS_A_STEP = STEP_BITS / RUN };

struct split_target {
    matrix to;
    int segment_bytes;
    int runs; /* in a segment */
    /* For two forms of every three, whose sum is the third: all ones for each plane in it. */
    uint32_t forms[PLANE_PRODUCTS / 3][2][8];
};

/* A column goes to the thread that column_of_run gives it to, and there to the bit that swap_planes
 * will move back to its place in C. */
static __device__ int64_t row_for_column(int64_t column)
{
    const int in_tile = column % TILE_COLUMNS;
    const int run = in_tile / 8 % 4 * 2 + in_tile / (TILE_COLUMNS / 2);
    const int in_run = in_tile / 32 % 4 * 8 + in_tile % 8;
    return column - in_tile + packed_row(run * RUN + in_run % 4 * 8 + in_run / 4);
}

static __device__ __forceinline__ void write_forms(const split_target &target, int64_t row,
                                                   int64_t run, uint32_t (&entries)[8])
{
    swap_planes(entries);
    uint8_t *segment = matrix_row(target.to, row) + 4 * run;
#pragma unroll
    for (int i = 0; i < PLANE_PRODUCTS / 3; i++) {
        uint32_t sums[2] = {};
#pragma unroll
        for (int plane = 0; plane < 8; plane++) {
            sums[0] ^= entries[plane] & target.forms[i][0][plane];
            sums[1] ^= entries[plane] & target.forms[i][1][plane];
        }
#pragma unroll
        for (int j = 0; j < 3; j++) {
            *reinterpret_cast<uint32_t *>(segment) = j < 2 ? sums[j] : sums[0] ^ sums[1];
            segment += target.segment_bytes;
        }
    }
}

/* Reads the aligned words that hold a run, except at the end of a row. */
static __device__ __forceinline__ void load_run(uint32_t (&entries)[8], matrix from, int64_t row,
                                                int64_t first_word)
{
    const uint8_t *bytes = matrix_row(from, row) + 8 * first_word;
    const unsigned skew = uintptr_t(bytes) % 8;
    if (row < from.rows && 64 * (first_word + 4 + (skew != 0)) <= from.width) {
        uint2 pairs[5];
#pragma unroll
        for (int i = 0; i < 5; i++) {
            pairs[i] = i < 4 || skew ? reinterpret_cast<const uint2 *>(bytes - skew)[i] : uint2{};
        }
        const auto word = [&](int i) { return i % 2 ? pairs[i / 2].y : pairs[i / 2].x; };
#pragma unroll
        for (int i = 0; i < 8; i++) {
            entries[i] = __funnelshift_r(skew < 4 ? word(i) : word(i + 1),
                                         skew < 4 ? word(i + 1) : word(i + 2), 8 * skew);
        }
        return;
    }
#pragma unroll
    for (int i = 0; i < 4; i++) {
        const uint64_t word = load_word(from, row, first_word + i);
        entries[2 * i] = uint32_t(word);
        entries[2 * i + 1] = uint32_t(word >> 32);
    }
}

/* For A, and for B when it is given transposed. */
static __global__ void split_rows(const __grid_constant__ split_target target, matrix from,
                                  bool is_b)
{
    await_previous_kernel();
    for_each_item(target.to.rows, target.runs, [&](int64_t row, int64_t run) {
        uint32_t entries[8];
        load_run(entries, from, row, 4 * run);
        write_forms(target, is_b ? row_for_column(row) : row, run, entries);
    });
}

enum {
    SPLIT_COLUMNS = 64,
    SPLIT_WORDS = SPLIT_COLUMNS / 8,
    SPLIT_THREADS = RUNS_A_STEP * SPLIT_COLUMNS
};

/* A block takes one step of k and SPLIT_COLUMNS columns through shared memory. */
static __global__ void split_columns(const __grid_constant__ split_target target, mapped_rows from)
{
    /* The spare word puts each run in banks of its own. */
    __shared__ uint64_t runs[RUNS_A_STEP][RUN * SPLIT_WORDS + 1];
    const unsigned steps = target.runs / RUNS_A_STEP;
    const int64_t first_run = blockIdx.x % steps * RUNS_A_STEP;
    const int64_t first_column = int64_t(blockIdx.x / steps) * SPLIT_COLUMNS;
    await_previous_kernel();
    constexpr int APART = SPLIT_THREADS / SPLIT_WORDS;
    const int word = threadIdx.x % SPLIT_WORDS;
    uint64_t loaded[STEP_BITS / APART];
    load_down(loaded, from, first_run * RUN + threadIdx.x / SPLIT_WORDS, APART,
              first_column / 8 + word);
#pragma unroll
    for (int i = 0; i < STEP_BITS / APART; i++) {
        const int k = i * APART + threadIdx.x / SPLIT_WORDS;
        runs[k / RUN][k % RUN * SPLIT_WORDS + word] = loaded[i];
    }
    __syncthreads();
    const int run = threadIdx.x % RUNS_A_STEP;
    const int column = threadIdx.x / RUNS_A_STEP;
    uint32_t entries[8] = {};
#pragma unroll
    for (int k = 0; k < RUN; k++) {
        entries[k / 4] |= row_entry(runs[run], k * SPLIT_COLUMNS + column, 8) << 8 * (k % 4);
    }
    write_forms(target, row_for_column(first_column + column), first_run + run, entries);
}

void planes_prepare(tensor_job *packed, assay_context *context, const field *f, const product *job)
{
    const int64_t k = job->a.width / 8;
    const int64_t width = planes_row_bits(k);
    packed->a = workspace_matrix(context, ON_DEVICE, job->c.rows, width);
    packed->b =
        workspace_matrix(context, ON_DEVICE, round_up(job->c.width / 8, TILE_COLUMNS), width);
    packed->steps = int(divide_up(k, STEP_BITS));
    packed->segment_bytes = int(width / PLANE_PRODUCTS / 8);
    packed->entry_bits = 8;
    packed->bilinear = f->bilinear;

    split_target target = {packed->a, packed->segment_bytes, packed->steps * RUNS_A_STEP};
    for (int i = 0; i < PLANE_PRODUCTS; i++) {
        for (int plane = 0; plane < 8 && i % 3 < 2; plane++) {
            target.forms[i / 3][i % 3][plane] = -(f->bilinear.forms[i] >> plane & 1U);
        }
    }
    launch(context, split_rows, shape_for_rows(target.to.rows, target.runs), target, job->a, false);
    target.to = packed->b;
    if (job->b_transposed) {
        launch(context, split_rows, shape_for_rows(target.to.rows, target.runs), target, job->b,
               true);
    } else {
        const int64_t blocks = target.to.rows / SPLIT_COLUMNS * packed->steps;
        launch(context, split_columns, {dim3(blocks), dim3(SPLIT_THREADS)}, target,
               mapped_rows{job->b, job->b_rows, k});
    }
}
