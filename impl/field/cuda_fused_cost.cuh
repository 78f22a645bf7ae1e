/* Estimates the time of a fused product, from the instructions and the bytes of each phase.
 * The counts of instructions are a warp's, read off the machine code for Hopper. */
#pragma once

#include "field/cuda_fused.cuh"

#include <math.h>

/* Of one multiprocessor. */
constexpr float INSTRUCTIONS_A_CYCLE = 3.2F;
constexpr float BYTES_A_CYCLE = 19;
/* What a run of bytes costs beyond its length, for the sectors at its ends. */
constexpr float RUN_OVERHEAD_BYTES = 40;

/* Of the tile, or of all there is. */
static inline int tile_count(const fused_operand &operand)
{
    return min(operand.tile, operand.count);
}

static inline int chunk_depth(const fused_plan &plan, int bits)
{
    return min(plan.k, plan.steps * STEP_BITS / bits) * bits;
}

struct raw_extent {
    int rows, bytes;
};

static inline raw_extent extent_of(const fused_operand &operand, const fused_plan &plan, int bits)
{
    const int depth = chunk_depth(plan, bits);
    const int count = tile_count(operand);
    return operand.across ? raw_extent{bits == 1 ? depth : depth / 8, (count * bits + 7) / 8}
                          : raw_extent{count, (depth + 7) / 8};
}

/* A multiprocessor's cycles, for issuing instructions and for moving bytes. */
struct phase_cost {
    float issuing, moving;
};

struct fused_costs {
    phase_cost x, y, multiplying, storing;
};

static inline float warps_of(const fused_plan &plan)
{
    return float(plan.threads / WARP);
}

/* Warps without a piece in the last pass are idle, which the other block half makes up for. */
static inline float instructions_for(const fused_plan &plan, float pieces, float each)
{
    const float all = warps_of(plan);
    const float warps = ceilf(pieces / WARP);
    return (warps + all * ceilf(warps / all)) / 2 * each;
}

static inline phase_cost loading_cost(const fused_plan &plan, const fused_operand &operand,
                                      raw_extent block, float packing)
{
    constexpr float SETUP = 70, A_VECTOR = 17;
    const float runs = ceilf(float(block.rows) / float(operand.run_rows));
    const float vectors = runs * float(operand.vectors.value);
    const float overhead = operand.run_rows > 1 ? 0 : runs * RUN_OVERHEAD_BYTES;
    return {(SETUP * warps_of(plan) + vectors / WARP * A_VECTOR + packing) / INSTRUCTIONS_A_CYCLE,
            (vectors * VECTOR_BYTES + overhead) / BYTES_A_CYCLE};
}

static inline phase_cost multiplying_cost(const fused_plan &plan, int bits, float steps)
{
    constexpr float SETUP = 150, A_SHARE = 30, A_STEP = 8, A_SUM = 1.35F;
    /* An instruction takes at least the time of reading its rows of X. */
    constexpr float MIN_STEP_CYCLES = 24;
    const float y_shares = float(plan.y.tile * bits / plan.y_share);
    const float warpgroups = warps_of(plan) / 4;
    const float pairs = warpgroups * ceilf(float(plan.x.tile / X_SHARE) * y_shares / warpgroups);
    const float with_rows = ceilf(float(tile_count(plan.x)) / 16) * y_shares;
    const float issuing = (SETUP * warps_of(plan) + pairs * 4 * (A_SHARE + A_STEP * steps) +
                           with_rows * A_SUM * float(plan.y_share) / 2) /
                          INSTRUCTIONS_A_CYCLE;
    const float tensor = pairs * steps * fmaxf(float(plan.y_share) / 2, MIN_STEP_CYCLES);
    return {issuing + tensor / 2, 0};
}

static inline phase_cost storing_cost(const fused_plan &plan, int bits)
{
    constexpr float SETUP = 200, A_WORD = 14, A_ROW = 8;
    const float x_rows = float(tile_count(plan.x));
    const float y_bytes = float(tile_count(plan.y) * bits) / 8;
    const float rows = plan.c_pitch == plan.c.stride ? 1 : plan.c_transposed ? y_bytes : x_rows;
    return {
        (SETUP * warps_of(plan) + x_rows * y_bytes / 8 / WARP * A_WORD +
         rows * fminf(y_bytes / 4, A_ROW)) /
            INSTRUCTIONS_A_CYCLE,
        (x_rows * y_bytes + (plan.y.tiles > 1 || plan.c_transposed) * rows * RUN_OVERHEAD_BYTES) /
            BYTES_A_CYCLE};
}

static inline fused_costs costs_of(const fused_plan &plan, int bits)
{
    constexpr float X_PIECE = 130, Y_PIECE = 350;
    const float steps = float(steps_for(chunk_depth(plan, bits)));
    const float x_rows = float(tile_count(plan.x));
    const float x_pieces = float(plan.x.pieces.value) *
                           (plan.x.across ? ceilf(float(chunk_depth(plan, bits)) / 128)
                                          : fminf(x_rows, 8 * ceilf(x_rows / (2 * X_SHARE))));
    const float y_pieces = float(plan.y.pieces.value) * steps * STEP_WORDS;
    return {loading_cost(plan, plan.x, extent_of(plan.x, plan, bits),
                         instructions_for(plan, x_pieces, X_PIECE)),
            loading_cost(plan, plan.y, extent_of(plan.y, plan, bits),
                         instructions_for(plan, y_pieces, Y_PIECE)),
            multiplying_cost(plan, bits, steps), storing_cost(plan, bits)};
}

static inline float estimate_cycles(const fused_plan &plan, const fused_costs &costs,
                                    int multiprocessors)
{
    /* The first copy's latency, and the launches that clear and deliver shared sums. */
    constexpr float START = 1500, SHARING = 5000;
    /* Of the shorter of issuing and moving, so much is not hidden behind the longer. */
    constexpr float EXPOSED = 0.3F;
    const auto turns = [](int jobs, unsigned blocks) { return ceilf(float(jobs) / float(blocks)); };
    const float x_turns = turns(plan.x.tiles, plan.grid.y);
    const float y_turns = turns(plan.y.tiles, plan.grid.x);
    const float chunks = turns(plan.chunks, plan.grid.z);
    const float tiles = x_turns * y_turns;
    const float x_loads = chunks * x_turns > 1 ? tiles * chunks : 1;
    const float y_loads = chunks > 1 ? tiles * chunks : y_turns;
    const auto total = [&](float phase_cost::*part) {
        return x_loads * costs.x.*part + y_loads * costs.y.*part +
               tiles * (chunks * costs.multiplying.*part + costs.storing.*part);
    };
    const float issuing = total(&phase_cost::issuing);
    const float moving = total(&phase_cost::moving);
    const float block = START + fmaxf(issuing, moving) + EXPOSED * fminf(issuing, moving);
    const float blocks = float(plan.grid.x) * float(plan.grid.y) * float(plan.grid.z);
    /* A block that is alone on its multiprocessor is not twice as fast. */
    return block * fmaxf(ceilf(blocks / float(multiprocessors)),
                         plan.blocks_a_multiprocessor > 1 ? 1.5F : 1) +
           (plan.grid.z > 1 ? SHARING : 0);
}
