/* Elimination within a panel of 8 columns, with a row in the registers of each thread.
 *
 * No row moves: a thread only follows the place that swaps would have taken its row to. A column
 * that is cleared keeps the multipliers, and later steps act on those too. So a row ends as
 * weights: how much of each of the panel's pivot rows, as they were before the panel, has been
 * added to it.
 */
#pragma once

#include "det/cuda_mma.cuh"
#include "det/cuda_real.cuh"

enum { MAX_ROWS = 512, ROW_MASK = MAX_ROWS - 1 };

struct panel_row {
    double2 pairs[PAIRS_A_ROW];
};

struct candidate {
    panel_row row;
    double inverse; /* found during the selection, rather than after it */
    uint32_t key;   /* a magnitude that ends in the number of its thread */
    int place;
};

/* Unlike __syncthreads, warps may come to this from different places in the code. */
static __device__ __forceinline__ void sync_warps()
{
    asm volatile("barrier.sync 1, %0;" ::"r"(blockDim.x) : "memory");
}

static __device__ __forceinline__ double2 pair_of(double2 own, uint32_t lane)
{
    return {__shfl_sync(ALL_LANES, own.x, lane), __shfl_sync(ALL_LANES, own.y, lane)};
}

template <int WARPS>
struct factoring {
    candidate of_warps[2][WARPS]; /* the steps take turns, so that one barrier will do */
    double pivots[WARPS * WARP];  /* by place, negated after a swap */

    __device__ __forceinline__ candidate select_pivot(candidate own, int turn, int warp,
                                                      unsigned warps)
    {
        uint32_t best = __reduce_max_sync(ALL_LANES, own.key);
        if (warps == 1) {
#pragma unroll
            for (double2 &pair : own.row.pairs) {
                pair = pair_of(pair, best);
            }
            return {own.row, __shfl_sync(ALL_LANES, own.inverse, best), best,
                    __shfl_sync(ALL_LANES, own.place, best)};
        }
        if (own.key == best) {
            of_warps[turn][warp] = own;
        }
        sync_warps();
        best = __reduce_max_sync(ALL_LANES, of_warps[turn][min(threadIdx.x % WARP, warps - 1)].key);
        return of_warps[turn][(best & ROW_MASK) / WARP];
    }

    /* For a warp with no rows left. A barrier could leave it out, but racecheck would then lose
     * count of the barriers between two accesses. */
    __device__ __forceinline__ void join_barriers(int warps)
    {
        for (int k = 0; k < SIDE && warps > 1; k++) {
            sync_warps();
        }
    }

    /* The first `warps` call this. Returns the row's new place. */
    __device__ __forceinline__ int factor(panel_row &row, int panel, int n, int warp, int warps)
    {
        constexpr uint32_t MAGNITUDE = format<double>::MAGNITUDE, ELIGIBLE = ~MAGNITUDE;
        int place = threadIdx.x;
#pragma unroll
        for (int k = SIDE - 1; k >= 0; k--) {
            const int diagonal = panel * SIDE + k;
            double &entry = k % 2 ? row.pairs[k / 2].y : row.pairs[k / 2].x;
            if (k > 0 && diagonal >= n) {
                entry = 0;
                continue;
            }
            double inverse = inverse_of(entry);
            /* Or the compiler would put it off until the warp's best row is known. */
            asm volatile("" : "+d"(inverse));
            const uint32_t magnitude = high_word(entry) & (MAGNITUDE - ROW_MASK);
            const uint32_t key = (place <= diagonal ? ELIGIBLE | magnitude : 0) | threadIdx.x;
            const candidate lead = select_pivot({row, inverse, key, place}, k % 2, warp, warps);
            if (place == lead.place) {
                pivots[diagonal] = place == diagonal ? entry : -entry;
            }
            place = place == lead.place ? diagonal : place == diagonal ? lead.place : place;
            const double weight = entry * -lead.inverse;
#pragma unroll
            for (int i = 0; i < PAIRS_A_ROW; i++) {
                row.pairs[i] = {fma(weight, lead.row.pairs[i].x, row.pairs[i].x),
                                fma(weight, lead.row.pairs[i].y, row.pairs[i].y)};
            }
            entry = weight;
        }
        return place;
    }
};
