/* Eliminations side by side, each from start to finish by one team of blocks in one launch.
 *
 * A team copies its matrix to a workspace of its own, and does Gauss-Jordan elimination there a
 * strip at a time. No row moves and no size depends on the rank, so the host has nothing to wait
 * for. In a large batch a team is one block, and a multiprocessor's other block hides the latency
 * of its search for pivots.
 */
#include "core/device.h"
#include "field/cuda.h"
#include "field/cuda_answers.cuh"
#include "field/cuda_on_chip.cuh"
#include "field/cuda_strip.cuh"

enum {
    BLOCKS_A_MULTIPROCESSOR = 2,
    WORDS_IN_FLIGHT = 4,
    /* A block is worth its share of the barriers if it gets this much of the matrix. */
    MIN_BLOCK_BYTES = 8 << 10,
};

/* One team's workspace, as offsets in bytes. The matrix comes first, padded to whole strips. */
struct team_layout {
    int64_t a_width, width; /* in bits, without and with the right-hand sides */
    int64_t pivot_masks, pivot_rows, columns, taken, bytes;
};

struct team_state {
    team_memory common;
    uint32_t barrier, inconsistent;
};

static team_layout lay_out(const elimination *job, int bits)
{
    constexpr int CACHE_LINE = 128;
    team_layout layout = {round_up(job->a.width, strip_width(bits))};
    layout.width = layout.a_width + round_up(right_hand_width(job), strip_width(bits));
    layout.pivot_masks = job->a.rows * layout.width / 8;
    layout.pivot_rows = layout.pivot_masks + layout.a_width / 8;
    layout.columns = layout.pivot_rows + layout.a_width / bits * int64_t(sizeof(int32_t));
    layout.taken = layout.columns + layout.a_width / bits * int64_t(sizeof(int32_t));
    layout.bytes = round_up(layout.taken + job->a.rows + 1, CACHE_LINE);
    return layout;
}

template <int BITS>
static __device__ __forceinline__ void
load_matrix(const team &blocks, matrix work, const reduced_matrix &form, const elimination &job)
{
    fill_matrix<WORDS_IN_FLIGHT>(blocks, work, [&](unsigned row, unsigned word) {
        const int64_t extra = word - form.extra;
        return extra >= 0 && job.goal == WANT_INVERSE
                   ? unit_word<BITS>(row, extra)
                   : load_word(extra < 0 ? job.a : job.b, row, extra < 0 ? word : extra);
    });
    const int64_t columns = form.extra * 64 / BITS;
    for (int64_t i = blocks.rank * blockDim.x + threadIdx.x; i < larger(columns, work.rows);
         i += blocks.size * blockDim.x) {
        if (i < columns) {
            form.pivot_rows[i] = -1;
        }
        if (i < work.rows) {
            form.taken[i] = false;
        }
    }
}

template <int BITS>
static __global__ void __launch_bounds__(WINDOW_THREADS, BLOCKS_A_MULTIPROCESSOR)
    eliminate_in_teams(const __grid_constant__ elimination batch,
                       const __grid_constant__ field_summary f,
                       const __grid_constant__ team_layout layout, uint8_t *workspaces,
                       team_state *states)
{
    extern __shared__ uint4 shared[];
    auto &s = *reinterpret_cast<strip_memory<BITS> *>(shared);
    team_state &state = states[blockIdx.y];
    const team blocks = {blockIdx.x, gridDim.x, &state.barrier};
    uint8_t *own = workspaces + blockIdx.y * layout.bytes;
    const matrix work = {own, batch.a.rows, layout.width, layout.width / 8};
    reduced_matrix form = {.rows = reinterpret_cast<uint64_t *>(own),
                           .stride = layout.width / 64,
                           .extra = layout.a_width / 64,
                           .width = layout.width / 64,
                           .pivot_rows = reinterpret_cast<int32_t *>(own + layout.pivot_rows),
                           .taken = own + layout.taken,
                           .columns = reinterpret_cast<int32_t *>(own + layout.columns),
                           .pivot_masks = reinterpret_cast<uint64_t *>(own + layout.pivot_masks)};
    prepare_strips(s, f);
    await_previous_kernel();
    for (int64_t index = blockIdx.y; index < batch.count; index += gridDim.y) {
        load_matrix<BITS>(blocks, work, form, batch_member(&batch, BITS, index));
        if (blocks.rank == 0 && threadIdx.x == 0) {
            state.inconsistent = false;
        }
        blocks.sync();
        form.rank = factor_strips(blocks, s, state.common, f, {work, form.pivot_rows, form.taken},
                                  layout.a_width, false, 0);
        write_answers<BITS, WORDS_IN_FLIGHT>(blocks, form, batch_member(&batch, BITS, index),
                                             &state.inconsistent);
        blocks.sync();
    }
}

/* A block with a row in each thread takes a barrier for each column. That pays only while the
 * matrix is much smaller than a strip, or while there are enough blocks to hide the barriers. */
static bool suits_on_chip(const assay_context *context, const elimination *job, int bits)
{
    constexpr int MAX_GF2_RANK = 160;
    const int64_t columns = job->a.width / bits;
    const bool many = job->count > BLOCKS_A_MULTIPROCESSOR * context->gpu.multiprocessors;
    return many ? bits == 8 || smaller(job->a.rows, columns) <= MAX_GF2_RANK
                : columns <= (bits == 1 ? 64 : 32);
}

/* A team passes over its whole matrix for each strip, which is more work than the blocked algorithm
 * does. But that one waits for the pivots of each matrix in turn, where teams wait together. */
static bool suits_teams(const elimination *job, int bits, const team_layout &layout)
{
    /* A pass over so much takes as long as the blocked algorithm's strip, and a team's search for
     * pivots this share of that. */
    const double bytes_a_strip = bits == 1 ? 44e6 : 28e6;
    constexpr double SEARCH = 0.85;
    return double(layout.bytes) <= bytes_a_strip * (1 - SEARCH / double(job->count));
}

/* Narrow matrices grow when they are padded to a strip, so not all of them may get a workspace. */
static int64_t affordable_teams(const assay_context *context, const elimination *job,
                                const team_layout &layout)
{
    constexpr int64_t ALWAYS_AFFORDABLE = 64 << 20;
    const int64_t given = job->count * job->a.rows * (job->a.width + right_hand_width(job)) / 8;
    const int64_t allowed =
        smaller(larger(2 * given, ALWAYS_AFFORDABLE), workspace_available(context));
    return larger(allowed / (layout.bytes + int64_t(sizeof(team_state))), 1);
}

template <int BITS>
static void launch_teams(assay_context *context, const field *f, const elimination *job,
                         const team_layout &layout)
{
    constexpr int SHARED_BYTES = sizeof(strip_memory<BITS>);
    const int64_t resident =
        context->gpu.multiprocessors *
        int64_t(job->count == 1 ? 1
                                : resident_blocks(context, eliminate_in_teams<BITS>, WINDOW_THREADS,
                                                  SHARED_BYTES));
    const int64_t teams =
        smaller(smaller(job->count, resident), affordable_teams(context, job, layout));
    const int64_t size = smaller(resident / teams, divide_up(layout.bytes, MIN_BLOCK_BYTES));
    void *workspaces = workspace_take(context, ON_DEVICE, teams * layout.bytes);
    void *states = workspace_take(context, ON_DEVICE, teams * int64_t(sizeof(team_state)));
    if (size > 1) {
        device_fill(context, states, 0, teams * int64_t(sizeof(team_state)));
    }
    launch(context, eliminate_in_teams<BITS>,
           {dim3(size, teams), dim3(WINDOW_THREADS), SHARED_BYTES, size > 1}, *job, f->summary,
           layout, static_cast<uint8_t *>(workspaces), static_cast<team_state *>(states));
}

bool cuda_eliminate_in_one_launch(assay_context *context, const field *f, const elimination *job)
{
    if (suits_on_chip(context, job, f->bits) && eliminate_on_chip(context, f, job)) {
        return true;
    }
    const team_layout layout = lay_out(job, f->bits);
    if (!suits_teams(job, f->bits, layout)) {
        return false;
    }
    (f->bits == 1 ? launch_teams<1> : launch_teams<8>)(context, f, job, layout);
    return true;
}
