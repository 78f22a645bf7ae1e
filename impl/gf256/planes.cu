/* Splits GF(256) operands into the 24 GF(2) matrices of a product by bit planes.
 *
 * A thread takes 32 entries along k, turns them into eight planes, and writes the sum of planes
 * that each form of the recipe names. A row of the result is its 24 segments, end to end.
 */
#include "gf256/planes.cuh"

#include "field/cuda_rows.cuh"
#include "field/cuda_transpose.cuh"

enum { RUN = 32, RUNS_A_STEP = STEP_BITS / RUN };

struct split_target {
    matrix to;
    int segment_bytes;
    int runs; /* in a segment */
    plane_recipe recipe;
};

/* Within a run, a column goes to the bit that swap_planes will move back to its place in C. */
static __device__ int64_t row_for_column(int64_t column)
{
    const int in_tile = column % TILE_COLUMNS;
    const int in_run = in_tile % RUN;
    return column - in_tile + packed_row(in_tile - in_run + in_run % 4 * 8 + in_run / 4);
}

static __device__ __forceinline__ void write_forms(const split_target &target, int64_t row,
                                                   int64_t run, uint32_t (&entries)[8])
{
    swap_planes(entries);
    uint8_t *segment = matrix_row(target.to, row);
#pragma unroll
    for (int i = 0; i < PLANE_PRODUCTS; i++) {
        uint32_t sum = 0;
#pragma unroll
        for (int plane = 0; plane < 8; plane++) {
            sum ^= entries[plane] & -(target.recipe.forms[i] >> plane & 1);
        }
        reinterpret_cast<uint32_t *>(segment)[run] = sum;
        segment += target.segment_bytes;
    }
}

/* For A, and for B when it is given transposed. */
static __global__ void split_rows(const __grid_constant__ split_target target, matrix from,
                                  bool is_b)
{
    await_previous_kernel();
    for_each_item(target.to.rows, target.runs, [&](int64_t row, int64_t run) {
        uint32_t entries[8];
#pragma unroll
        for (int i = 0; i < 4; i++) {
            const uint64_t word = load_word(from, row, 4 * run + i);
            entries[2 * i] = uint32_t(word);
            entries[2 * i + 1] = uint32_t(word >> 32);
        }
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
    constexpr int CACHE_LINE_BITS = 1024;
    const int64_t k = job->a.width / 8;
    const int64_t segment_bits = round_up(k, k < CACHE_LINE_BITS ? STEP_BITS : CACHE_LINE_BITS);
    const int64_t width = PLANE_PRODUCTS * segment_bits;
    packed->a = workspace_matrix(context, ON_DEVICE, job->c.rows, width);
    packed->b =
        workspace_matrix(context, ON_DEVICE, round_up(job->c.width / 8, TILE_COLUMNS), width);
    packed->steps = int(divide_up(k, STEP_BITS));
    packed->segment_bytes = int(segment_bits / 8);
    packed->entry_bits = 8;
    packed->recipe = f->recipe;

    split_target target = {packed->a, packed->segment_bytes, packed->steps * RUNS_A_STEP,
                           f->recipe};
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
