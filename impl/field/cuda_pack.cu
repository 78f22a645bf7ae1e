/* Brings the operands of a product into the form that the tensor-core kernels read.
 *
 * There are two ways to turn a GF(256) product into GF(2). Bit planes need 24 products, but A and B
 * must both be split, and k is not lengthened. Expansion replaces each entry of B by its 8 × 8 bit
 * matrix and reads A and C as they are: 64 products' work, but in one with eight times the k and
 * the tiles. That wins for the small and thin products inside elimination.
 */
#include "field/cuda.h"
#include "field/cuda_rows.cuh"
#include "field/cuda_tensor.cuh"
#include "field/cuda_transpose.cuh"
#include "gf256/planes.cuh"

static_assert(int(SQUARE_BITS) == TILE_COLUMNS && int(SQUARE_BITS) == STEP_BITS);

/* Over GF(256), row 8k + b of the expansion is row k times x^b. */
template <int BITS>
static __global__ void pack_columns(matrix to, mapped_rows b, uint32_t reduction)
{
    await_previous_kernel();
    const auto load = [&](int64_t row, int64_t word) {
        uint64_t value = load_mapped(b, row / BITS, word);
        for (int power = 0; power < int(row % BITS); power++) {
            value = bytes_times_x(value, reduction);
        }
        return value;
    };
    transpose_square(to, load, [](int column) { return packed_row(column); });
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
    if (is_aligned(a.data, 16) && a.stride % 16 == 0) {
        return a;
    }
    const gather copy = {.to = workspace_matrix(context, ON_DEVICE, a.rows, a.width), .from = a};
    cuda_gather(context, f, &copy);
    return copy.to;
}

static matrix packed_b(assay_context *context, const field *f, const product *job)
{
    const matrix to = workspace_matrix(context, ON_DEVICE, round_up(job->c.width, TILE_COLUMNS),
                                       round_up(job->a.width, STEP_BITS));
    mapped_rows b = {job->b, job->b_rows, job->a.width / f->bits};
    if (job->b_transposed && f->bits == 1) {
        launch(context, pack_rows, shape_for_rows(to.rows, matrix_words(to)), to, job->b);
        return to;
    }
    if (job->b_transposed) {
        b.from = workspace_matrix(context, ON_DEVICE, b.count, job->c.width);
        cuda_transpose(context, f, b.from, job->b, nullptr);
    }
    launch(context, f->bits == 1 ? pack_columns<1> : pack_columns<8>, shape_for_squares(to), to, b,
           f->summary.reduction);
    return to;
}

/* Compares the two ways in cycles, of which a tile takes one for each bit of k. */
static bool planes_are_faster(const assay_context *context, const product *job)
{
    constexpr double EPILOGUE = 256, LAUNCH = 4000, BYTES_A_CYCLE = 1000;
    const int64_t m = job->c.rows;
    const int64_t k = job->a.width / 8;
    const int64_t n = job->c.width / 8;
    const auto tiles_time = [&](int64_t columns, int64_t depth) {
        const int64_t tiles = divide_up(m, TILE_ROWS) * divide_up(columns, TILE_COLUMNS);
        return double(divide_up(tiles, context->gpu.multiprocessors)) *
               (double(round_up(depth, STEP_BITS)) + EPILOGUE);
    };
    const double planes = PLANE_PRODUCTS * tiles_time(n, k) + LAUNCH +
                          4.0 * double(m + n) * double(k) / BYTES_A_CYCLE;
    const double expansion = tiles_time(8 * n, 8 * k) + 9.0 * double(n) * double(k) / BYTES_A_CYCLE;
    /* The copy engine counts bytes along a row in 32 bits. */
    return planes < expansion && k < INT32_MAX / 4;
}

bool tensor_prepare(tensor_job *packed, assay_context *context, const field *f, const product *job)
{
    *packed = {.c = job->c, .entry_bits = 1, .add = job->add};
    if (f->bits == 8 && planes_are_faster(context, job)) {
        planes_prepare(packed, context, f, job);
    } else {
        packed->a = aligned_a(context, f, job->a);
        packed->b = packed_b(context, f, job);
        packed->steps = int(divide_up(job->a.width, STEP_BITS));
    }
    return !failed(context);
}
