/* All that is kept of the panels so far: how much of each pivot row, as it stands in the input, has
 * been added to each other row.
 *
 * Tile (row, col) is in use only while the panels run down from `col` to `row`. So the triangle of
 * tiles fits in half of its square, with its two tips folded into the rectangle at its corner: one
 * into columns that are not yet in use, and the other into rows that are no longer.
 *
 *             col
 *         +------+--------+
 *          \ tip |        |
 *     row    \   | corner |  height
 *              \ |        |
 *                +--------+
 *                  \  tip |
 *                    \    |
 *                      \  |
 *                  width
 */
#pragma once

#include "det/cuda_mma.cuh"

struct folding {
    int panels, height, width;

    __host__ __device__ explicit folding(int n)
        : panels((n + SIDE - 1) / SIDE), height((panels + 1) / 2), width(panels / 2 + 1)
    {
    }

    __device__ int tile_index(int row, int col) const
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
    static constexpr unsigned MOST_PANELS = WARPS * WARP_TILES;
    /* By column and row. A look-up costs less than the folding does. */
    using index_table = uint16_t[MOST_PANELS][MOST_PANELS];

    tile *tiles;
    index_table &tile_indices;
    int panels, warp;

    __device__ __forceinline__ void lay_out(folding folded)
    {
        ROLLED
        for (unsigned i = threadIdx.x; i < MOST_PANELS * MOST_PANELS; i += blockDim.x) {
            tile_indices[i / MOST_PANELS][i % MOST_PANELS] =
                folded.tile_index(i % MOST_PANELS, i / MOST_PANELS);
        }
    }

    __device__ __forceinline__ tile &at(int row, int col) const
    {
        return tiles[tile_indices[col][row]];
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
     * panel. Tiles go in twos, so the last may be the pivot rows', which must stay as it is. */
    template <int TILES>
    __device__ __forceinline__ void update_and_apply(int panel, tile *next)
    {
        const auto is_live = [&](int i) { return i < TILES - 1 || tile_of(warp, i) < panel; };
        double2 latest[TILES], sums[TILES];
#pragma unroll
        for (int i = 0; i < TILES; i++) {
            sums[i] = next[tile_of(warp, i)].own();
            latest[i] = is_live(i) ? at(tile_of(warp, i), panel).own() : double2{};
        }
        add_products(sums, latest, next[panel].as_right_factor());
#pragma unroll 1
        for (int col = panel + 1; col < panels; col++) {
            const double2 of_pivot_rows = at(panel, col).as_right_factor();
            const double2 entries = next[col].as_right_factor();
            double2 older[TILES], *places[TILES];
#pragma unroll
            for (int i = 0; i < TILES; i++) {
                places[i] = &at(tile_of(warp, i), col).own();
                older[i] = *places[i];
            }
            add_products(older, latest, of_pivot_rows);
            add_products(sums, older, entries);
#pragma unroll
            for (int i = 0; i < TILES; i++) {
                if (is_live(i)) {
                    *places[i] = older[i];
                }
            }
        }
#pragma unroll
        for (int i = 0; i < TILES; i++) {
            if (is_live(i)) {
                next[tile_of(warp, i)].own() = sums[i];
            }
        }
        __syncwarp();
    }
};
