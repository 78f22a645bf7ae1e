/* Brings the operands of a product into the form that the tensor-core kernels read.
 *
 * There are two ways to turn a GF(256) product into GF(2). Bit planes need 24 products, but A and B
 * must both be split, and k is not lengthened. Expansion replaces each entry of B by its 8 × 8 bit
 * matrix and reads A and C as they are: 64 products' work, but in one with eight times the k and
 * the tiles. That wins for the small and thin products inside elimination.
 */
#include "field/cuda.h"
#include "field/cuda_products.cuh"
#include "field/cuda_rows.cuh"
#include "field/cuda_tensor.cuh"
#include "field/cuda_transpose.cuh"
#include "gf256/expansion.cuh"
#include "gf256/planes.cuh"

static_assert(int(SQUARE_BITS) == TILE_COLUMNS && int(SQUARE_BITS) == STEP_BITS);

static __global__ void pack_columns(matrix to, mapped_rows b)
{
    await_previous_kernel();
    transpose_square(to, b, [](int column) { return packed_row(column); });
}

/* A block expands one step of k for one tile. A thread takes four entries down a column. */
static __global__ void expand_columns(matrix to, mapped_rows b, bool transposed,
                                      const __grid_constant__ field_summary f)
{
    const unsigned steps = to.width / STEP_BITS;
    const int64_t first_row = int64_t(blockIdx.x / steps) * TILE_COLUMNS;
    const int64_t down = blockIdx.x % steps * blockDim.x + threadIdx.x;
    const int64_t column = first_row / 8 + threadIdx.y;
    await_previous_kernel();
    int64_t rows[4];
    uint32_t entries = 0;
#pragma unroll
    for (int i = 0; i < 4; i++) {
        rows[i] = source_row(b, 4 * down + i);
    }
#pragma unroll
    for (int i = 0; i < 4; i++) {
        const int64_t row = transposed ? column : rows[i];
        const int64_t byte = transposed ? rows[i] : column;
        const bool inside = rows[i] >= 0 && row < b.from.rows && 8 * byte < b.from.width;
        entries |= (inside ? matrix_row(b.from, row)[byte] : 0) << 8 * i;
    }
    uint32_t words[8];
    expand_entries(words, entries, f);
#pragma unroll
    for (int bit = 0; bit < 8; bit++) {
        uint8_t *row = matrix_row(to, first_row + packed_row(8 * threadIdx.y + bit));
        reinterpret_cast<uint32_t *>(row)[down] = words[bit];
    }
}

static __global__ void pack_rows(matrix to, matrix b)
{
    await_previous_kernel();
    for_each_item(to.rows, matrix_words(to), [&](int64_t row, int64_t word) {
        const int column = row % TILE_COLUMNS;
        put_word(to, row - column + packed_row(column), word, load_word(b, row, word), false);
    });
}

static matrix aligned_a(assay_context *context, const field *f, matrix a)
{
    if (has_aligned_rows(a, 16)) {
        return a;
    }
    const gather copy = {.to = workspace_matrix(context, ON_DEVICE, a.rows, round_up(a.width, 128)),
                         .from = a};
    cuda_gather(context, f, &copy);
    return matrix_columns(copy.to, 0, a.width);
}

static matrix packed_b(assay_context *context, const field *f, const product *job)
{
    const matrix to = workspace_matrix(context, ON_DEVICE, round_up(job->c.width, TILE_COLUMNS),
                                       round_up(job->a.width, STEP_BITS));
    const mapped_rows b = {job->b, job->b_rows, job->a.width / f->bits};
    if (f->bits == 8) {
        const dim3 grid(to.rows / TILE_COLUMNS * (to.width / STEP_BITS));
        launch(context, expand_columns, {grid, dim3(STEP_BITS / 32, TILE_COLUMNS / 8)}, to, b,
               job->b_transposed, f->summary);
    } else if (job->b_transposed) {
        launch(context, pack_rows, shape_for_rows(to.rows, matrix_words(to)), to, job->b);
    } else {
        launch(context, pack_columns, shape_for_squares(to), to, b);
    }
    return to;
}

bool tensor_prepare(tensor_job *packed, assay_context *context, const field *f, const product *job,
                    const packed_plan &plan)
{
    *packed = {.c = job->c, .entry_bits = 1, .add = job->add};
    if (plan.planes) {
        planes_prepare(packed, context, f, job);
    } else {
        packed->a = aligned_a(context, f, job->a);
        packed->b = packed_b(context, f, job);
        packed->steps = int(divide_up(job->a.width, STEP_BITS));
    }
    packed->slice_steps = int(round_up(divide_up(packed->steps, plan.slices), SLICE_GRANULE));
    if (has_aligned_rows(job->c, 8)) {
        packed->inside_rows = int(job->c.rows / TILE_ROWS * TILE_ROWS);
        packed->inside_columns =
            unsigned(job->c.width / packed->entry_bits / TILE_COLUMNS * TILE_COLUMNS);
    }
    return !failed(context);
}
