/* Lays out a fused product, with the tiles that cuda_fused_cost.cuh expects to be fastest. */
#include "field/cuda_fused_cost.cuh"
#include "field/cuda_store.cuh"

enum {
    /* These keep a run within one vector a thread, and sums below 2¹⁶ as pack_bytes needs. */
    MAX_STEPS = 64,
    MAX_TILE = 3968,
    MAX_CONTIGUOUS_STRIDE = 120,
    MAX_Y_BITS = 4096,
    /* Rows of C up to this many bytes are staged without gaps, so that they leave as one. */
    MAX_GAPLESS_ROW = 64,
    /* With fewer rows than this, A becomes Y if it is the shorter operand. */
    MAX_SWAPPED_ROWS = 1024,
};

/* Rounds up to a multiple of a power of two. */
static int up(int value, int multiple)
{
    return (value + multiple - 1) & -multiple;
}

static int parts(int64_t whole, int part)
{
    return int(unsigned(whole + part - 1) / unsigned(part));
}

/* Returns the bytes of the raw operand, whose rows are read `granule` at a time. */
static int lay_out_raw(fused_operand &operand, const fused_plan &plan, int bits, int granule)
{
    const matrix m = operand.m;
    const raw_extent block = extent_of(operand, plan, bits);
    const bool whole_rows = operand.across ? operand.tiles == 1 : plan.chunks == 1;
    const bool contiguous =
        whole_rows && m.stride <= min(block.bytes + VECTOR_BYTES, MAX_CONTIGUOUS_STRIDE);
    const bool aligned =
        contiguous ? is_aligned(m.data, VECTOR_BYTES) : has_aligned_rows(m, VECTOR_BYTES);
    const int run_bytes = contiguous ? BAND_ROWS * int(m.stride) : block.bytes;
    const int vectors =
        up(run_bytes + (aligned ? 0 : VECTOR_BYTES - 1), VECTOR_BYTES) / VECTOR_BYTES;
    operand.run_rows = contiguous ? BAND_ROWS : 1;
    operand.vectors = divisor(vectors);
    operand.runs_at_once = plan.threads / vectors;
    operand.raw_pitch =
        int(contiguous ? m.stride : vectors * VECTOR_BYTES + m.stride % VECTOR_BYTES);
    const int rows = up(block.rows, max(granule, operand.run_rows));
    return up(rows * operand.raw_pitch, VECTOR_BYTES) + (rows / BAND_ROWS + 3) * VECTOR_BYTES;
}

/* The padding spreads a warp's stores over the banks. Returns the bytes of the staged tile. */
static int lay_out_staging(fused_plan &plan, int bits)
{
    const int x_rows = up(tile_count(plan.x), 16);
    const int bytes = up(plan.y.tile * bits, 64) / 8;
    const bool gapless = bits == 8 && plan.y.tiles == 1 && plan.chunks == 1 &&
                         plan.c.stride <= MAX_GAPLESS_ROW && 8 * plan.c.stride == plan.c.width;
    plan.c_pitch = plan.c_transposed ? x_rows + 4 * MAX_Y_SHARE / plan.y_share
                   : gapless         ? int(plan.c.stride)
                                     : bytes | 8;
    return (plan.c_transposed ? plan.y.tile : x_rows) * plan.c_pitch + VECTOR_BYTES;
}

static void lay_out(fused_plan &plan, int bits)
{
    const auto packed_bytes = [&](int shares, const fused_operand &operand) {
        return up(shares * plan.steps, SLAB_STEPS) / SLAB_STEPS * operand.slab_bytes;
    };
    fused_operand &x = plan.x;
    fused_operand &y = plan.y;
    const int depth = chunk_depth(plan, bits);
    x.pieces = divisor(x.across   ? up(tile_count(x), 4) / 4
                       : x.padded ? steps_for(depth) * STEP_WORDS
                                  : up(depth, 32) / 32);
    y.pieces = divisor(up(tile_count(y) * bits, 32) / 32);
    y.packed_offset = packed_bytes(x.tile / X_SHARE, x);
    x.raw_offset = y.packed_offset + packed_bytes(y.tile * bits / plan.y_share, y);
    y.raw_offset = x.raw_offset + lay_out_raw(x, plan, bits, x.across ? VECTOR_BYTES : 1);
    plan.c_offset = y.raw_offset + lay_out_raw(y, plan, bits, 32 / bits);
    /* An instruction reads a whole share even of a slab that has fewer rows. */
    plan.shared_bytes = max(plan.c_offset + lay_out_staging(plan, bits),
                            y.packed_offset + X_SHARE * SLAB_ROW_BYTES);
}

/* Evens out the tiles of an operand, in multiples of `unit`. */
static void cut_evenly(fused_operand &operand, int most, int unit)
{
    operand.tile = up(parts(operand.count, parts(operand.count, most)), unit);
    operand.tiles = parts(operand.count, operand.tile);
}

/* Gives X the largest tile that fits, short of leaving blocks without one. False if none fits. */
static bool fit_x(fused_plan &plan, int bits, int budget, int resident)
{
    const float plenty =
        float(plan.x.count) * float(plan.y.tiles) * float(plan.chunks) / float(resident * X_SHARE);
    const int y_bytes = plan.y.tile * bits * plan.steps * STEP_BITS / 8;
    const int share_bytes =
        X_SHARE * (plan.steps * STEP_BITS + chunk_depth(plan, bits) + plan.y.tile * bits) / 8;
    int shares = min((budget - y_bytes) / share_bytes, MAX_TILE / X_SHARE);
    shares = max(plenty < float(shares) ? int(plenty) : shares, 1);
    for (;;) {
        /* Each warpgroup should get as many. */
        const int warpgroups = plan.threads / WARPGROUP;
        const int unit = shares >= warpgroups && plan.x.count > shares * X_SHARE ? warpgroups : 1;
        cut_evenly(plan.x, shares / unit * unit * X_SHARE, unit * X_SHARE);
        lay_out(plan, bits);
        shares = plan.x.tile / X_SHARE;
        if (plan.shared_bytes <= budget || shares == 1) {
            return plan.shared_bytes <= budget;
        }
        shares = max(shares - max(shares / 8, 1), 1);
    }
}

static dim3 choose_grid(const fused_plan &plan, int resident, bool sharing_k)
{
    if (sharing_k) {
        const int tiles = plan.x.tiles * plan.y.tiles;
        return dim3(plan.y.tiles, plan.x.tiles, ways_to_share(tiles, plan.chunks, resident));
    }
    if (plan.x.tiles == 1) {
        return dim3(min(plan.y.tiles, resident));
    }
    return dim3(plan.y.tiles, ways_to_share(plan.y.tiles, plan.x.tiles, resident));
}

static fused_plan orient(int bits, const product *job)
{
    const auto operand = [](matrix m, bool across, int64_t count) -> fused_operand {
        return {.m = m,
                .across = across,
                .count = int(count),
                .end = matrix_row(m, m.rows - 1) + divide_up(m.width, 8)};
    };
    const fused_operand a = operand(job->a, false, job->c.rows);
    const fused_operand b = operand(job->b, !job->b_transposed, job->c.width / bits);
    const bool swapped = bits == 8 && a.count < min(b.count, MAX_SWAPPED_ROWS);
    fused_plan plan = {swapped ? b : a, swapped ? a : b, job->c,
                       job->add,        swapped,         int(job->a.width / bits)};
    plan.x.padded = bits == 1 && a.count < b.count;
    plan.y.padded = !plan.x.padded;
    plan.y_share = MIN_Y_SHARE;
    while (plan.y_share < MAX_Y_SHARE && plan.y_share / bits < plan.y.count) {
        plan.y_share *= 2;
    }
    plan.x.slab_bytes = up(min(plan.x.count, X_SHARE), 16) * SLAB_ROW_BYTES;
    plan.y.slab_bytes = plan.y_share * SLAB_ROW_BYTES;
    return plan;
}

/* Its cycles are infinite if no tiles fit so many blocks on a multiprocessor. */
static fused_plan choose_tiles(assay_context *context, int bits, fused_plan plan, int blocks)
{
    plan.blocks_a_multiprocessor = blocks;
    plan.threads = MAX_FUSED_THREADS / blocks;
    const int multiprocessors = context->gpu.multiprocessors;
    const int resident = plan.blocks_a_multiprocessor * multiprocessors;
    const int budget = shared_bytes_for_each(context, plan.blocks_a_multiprocessor);
    const int all_steps = int(divide_up(plan.k, STEP_BITS / bits));
    const bool may_share_k = shared_sums_bytes(plan.c) <= workspace_available(context);
    fused_plan best = {.cycles = INFINITY};
    for (int most_y = plan.y_share; most_y <= MAX_Y_BITS; most_y *= 2) {
        cut_evenly(plan.y, most_y / bits, plan.y_share / bits);
        for (plan.steps = min(all_steps, 2); plan.steps <= MAX_STEPS; plan.steps *= 2) {
            plan.chunks = parts(all_steps, plan.steps);
            if (!fit_x(plan, bits, budget, resident)) {
                break;
            }
            const bool few_tiles = int64_t(plan.x.tiles) * plan.y.tiles < 4 * resident;
            const fused_costs costs = costs_of(plan, bits);
            for (int sharing_k = 0; sharing_k <= (may_share_k && few_tiles && plan.chunks > 1);
                 sharing_k++) {
                plan.grid = choose_grid(plan, resident, sharing_k);
                plan.cycles = estimate_cycles(plan, costs, multiprocessors);
                if (plan.cycles < best.cycles) {
                    best = plan;
                }
            }
            if (plan.chunks == 1) {
                break;
            }
        }
        /* Larger tiles would leave yet more of the GPU idle. */
        const bool small =
            plan.chunks == 1 && int64_t(plan.x.tiles) * plan.y.tiles <= multiprocessors;
        if (plan.y.tiles == 1 || small) {
            break;
        }
    }
    return best;
}

fused_plan plan_fused(assay_context *context, const field *f, const product *job)
{
    /* Two blocks fill each other's gaps, but one has space for larger tiles. That counts for more
     * where both operands are long and are packed anew for each chunk. One block always fits. */
    const fused_plan plan = orient(f->bits, job);
    const bool wants_large_tiles = plan.y.count > MAX_Y_SHARE / f->bits &&
                                   plan.x.count > 2 * X_SHARE && job->a.width > STEP_BITS;
    if (!wants_large_tiles) {
        const fused_plan in_pairs = choose_tiles(context, f->bits, plan, 2);
        if (isfinite(in_pairs.cycles)) {
            return in_pairs;
        }
    }
    return choose_tiles(context, f->bits, plan, 1);
}
