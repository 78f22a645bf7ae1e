/* All that is kept of the panels so far: how much of each pivot row, as it stands in the input, has
 * been added to each other row.
 *
 * Patch (row, col) is in use only while the panels run down from `col` to `row`. So the triangle of
 * patches fits in half of its room, with its two tips folded into the rectangle at its corner: one
 * into columns that are not yet in use, and the other into rows that are no longer.
 */
#pragma once

#include "det/cuda_patch.cuh"

struct folding {
    int panels, height, width;

    __host__ __device__ explicit folding(int n)
        : panels((n + SIDE - 1) / SIDE), height((panels + 1) / 2), width(panels / 2 + 1)
    {
    }

    __device__ int home_of(int row, int col) const
    {
        const int back = panels - 1 - col;
        return back >= width   ? (col + 1) * width + row
               : row >= height ? back * width + panels - row
                               : row * width + back;
    }
};

/* What a panel's swaps come to, in slots. */
template <int WARPS>
struct moves {
    uint16_t destinations[WARPS * WARP];
    uint16_t sources[SIDE]; /* of the pivot rows */
};

template <int WARPS>
struct weights {
    static constexpr unsigned MOST_PANELS = WARPS * WARP_PATCHES;
    /* By column and row. A look-up costs less than the folding does. */
    using directory = uint16_t[MOST_PANELS][MOST_PANELS];

    patch *room;
    directory &homes;
    int panels, warp;

    __device__ __forceinline__ void lay_out(folding folded)
    {
        ROLLED
        for (unsigned i = threadIdx.x; i < MOST_PANELS * MOST_PANELS; i += blockDim.x) {
            homes[i / MOST_PANELS][i % MOST_PANELS] =
                folded.home_of(i % MOST_PANELS, i / MOST_PANELS);
        }
    }

    __device__ __forceinline__ patch &at(int row, int col) const
    {
        return room[homes[col][row]];
    }

    __device__ __forceinline__ double2 &pair(unsigned slot, int col, unsigned which) const
    {
        return pair_at(&at(slot / WARP, col), slot % WARP, which);
    }

    /* The pivot rows' older weights change places with those of the rows that were in their way. */
    __device__ __forceinline__ void swap(int panel, const moves<WARPS> &made)
    {
        const unsigned source = made.sources[row_of_lane()];
        const unsigned hole = made.destinations[panel * SIDE + row_of_lane()];
#pragma unroll 1
        for (int col = panel + 1 + warp; col < panels; col += blockDim.x / WARP) {
            const double2 of_pivot_row = pair(source, col, pair_of_lane());
            const double2 displaced = at(panel, col).own();
            __syncwarp();
            at(panel, col).own() = of_pivot_row;
            if (hole / WARP != panel) {
                pair(hole, col, pair_of_lane()) = displaced;
            }
        }
    }

    /* One pass over the weights adds the latest panel's part to them, and applies them to the next
     * panel. Patches go in twos, so the last may be the pivot rows', which must stay as it is. */
    template <int PATCHES>
    __device__ __forceinline__ void update_and_apply(int panel, patch *next)
    {
        const auto is_live = [&](int i) { return i < PATCHES - 1 || patch_of(warp, i) < panel; };
        double2 latest[PATCHES], sums[PATCHES];
#pragma unroll
        for (int i = 0; i < PATCHES; i++) {
            sums[i] = next[patch_of(warp, i)].own();
            latest[i] = at(patch_of(warp, i), panel).own();
        }
        add_products(sums, latest, next[panel].as_right_factor());
#pragma unroll 1
        for (int col = panel + 1; col < panels; col++) {
            const double2 of_pivot_rows = at(panel, col).as_right_factor();
            const double2 entries = next[col].as_right_factor();
            double2 older[PATCHES], *places[PATCHES];
#pragma unroll
            for (int i = 0; i < PATCHES; i++) {
                places[i] = &at(patch_of(warp, i), col).own();
                older[i] = *places[i];
            }
            add_products(older, latest, of_pivot_rows);
            add_products(sums, older, entries);
#pragma unroll
            for (int i = 0; i < PATCHES; i++) {
                if (is_live(i)) {
                    *places[i] = older[i];
                }
            }
        }
#pragma unroll
        for (int i = 0; i < PATCHES; i++) {
            if (is_live(i)) {
                next[patch_of(warp, i)].own() = sums[i];
            }
        }
        __syncwarp();
    }
};
