/* Plans a packed product: bit planes or expansion (see cuda_pack.cu), and among how many blocks to
 * share k. It also estimates the workspace and the time. */
#include "field/cuda_products.cuh"
#include "field/cuda_tensor.cuh"
#include "gf256/planes.cuh"

#include <math.h>

/* Estimates are in cycles, of which a tile takes one for each bit of k. */
constexpr double EPILOGUE = 256, LAUNCH = 4000;

struct tiles_estimate {
    int slices;
    double waves, depth; /* of a slice */

    double cycles() const
    {
        return waves * (depth + EPILOGUE);
    }
};

/* With too few tiles to fill the GPU, blocks share k if they may and it is long. */
static tiles_estimate estimate_tiles(const assay_context *context, int64_t rows, int64_t columns,
                                     int64_t depth, bool may_share_k)
{
    constexpr int MIN_SLICE_BITS = 4096, MANY_WAVES = 4;
    const int resident = context->gpu.multiprocessors;
    const int64_t tiles = divide_up(rows, TILE_ROWS) * divide_up(columns, TILE_COLUMNS);
    const int slices = may_share_k && tiles < MANY_WAVES * resident
                           ? ways_to_share(int(tiles), int(depth / MIN_SLICE_BITS), resident)
                           : 1;
    return {slices, double(divide_up(tiles * slices, resident)),
            double(round_up(depth / slices, STEP_BITS))};
}

static bool planes_are_faster(const assay_context *context, const product *job, bool may_share_k)
{
    const int64_t m = job->c.rows;
    const int64_t k = job->a.width / 8;
    const int64_t n = job->c.width / 8;
    const double planes = PLANE_PRODUCTS * estimate_tiles(context, m, n, k, may_share_k).cycles() +
                          LAUNCH + 4.0 * double(m + n) * double(k) / PASS_BYTES_A_CYCLE;
    const double expansion = estimate_tiles(context, m, 8 * n, 8 * k, may_share_k).cycles() +
                             9.0 * double(n) * double(k) / PASS_BYTES_A_CYCLE;
    /* TMA counts bytes along a row in 32 bits. */
    return planes < expansion && k < INT32_MAX / 4;
}

packed_plan plan_packed(const assay_context *context, const field *f, const product *job,
                        bool wgmma)
{
    /* The tensor cores' share of their peak, against the fused kernel's with the same ones. */
    const double efficiency = wgmma ? 0.9 : 0.6;
    /* Each segment has its parities to pack, and a tile of bits waits for its stores too. */
    constexpr double MIN_SEGMENT = 700, MIN_TILE = 1900;
    const bool may_share_k = wgmma && !job->b_rows;
    const bool planes = f->bits == 8 && planes_are_faster(context, job, may_share_k);
    const int64_t m = job->c.rows;
    const int64_t columns = planes ? job->c.width / 8 : job->c.width;
    const int64_t depth = planes ? job->a.width / 8 : job->a.width;
    const int64_t row_bytes = (planes ? planes_row_bits(depth) : round_up(depth, STEP_BITS)) / 8;
    const tiles_estimate tiles =
        estimate_tiles(context, round_up(m, 2 * TILE_ROWS), columns, depth, may_share_k);

    const int64_t c_bytes = m * round_up(job->c.width, STEP_BITS) / 8;
    const bool a_is_copied = planes || !has_aligned_rows(job->a, 16);
    const bool c_is_copied = tiles.slices > 1 || !has_aligned_rows(job->c, 8);
    const int64_t bytes =
        (a_is_copied * m + round_up(columns, TILE_COLUMNS)) * row_bytes + c_is_copied * c_bytes;
    const double multiplying = planes
                                   ? PLANE_PRODUCTS * tiles.waves * fmax(tiles.depth, MIN_SEGMENT)
                                   : tiles.waves * fmax(tiles.depth, MIN_TILE);
    const double reading = double((m + columns) * row_bytes) / (1.5 * PASS_BYTES_A_CYCLE);
    /* A gather from unaligned rows takes about three times a pass that packs. */
    const double packing = double(bytes + (a_is_copied && !planes) * 2 * m * row_bytes);
    return {planes, tiles.slices, bytes,
            fmax(multiplying / efficiency, reading) + packing / PASS_BYTES_A_CYCLE + 2 * LAUNCH};
}
