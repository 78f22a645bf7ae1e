/* A block's matrix on its way in from global memory, scaled, a panel at a time.
 *
 * Rows and columns get their places counting backwards from the last. Elimination then works down
 * to place 0: the rows that are left are always the first, and any padding is done with at once.
 */
#pragma once

#include "det/cuda_factor.cuh"

template <int WARPS>
struct scales {
    /* By place: the row of the input, and above it the high word of the first attempt's factor.
     * Padding repeats the first row, which no weight ever takes up. */
    uint32_t labels[WARPS * WARP];
    int row_exponents[WARPS * WARP], col_exponents[WARPS * WARP];
};

template <class Real, int WARPS>
struct panel_loader {
    scales<WARPS> &scale;
    const Real *entries;
    uint32_t row_bytes;
    int n, warp;
    scaling how;

    /* A lane's share of a panel. */
    struct fragment {
        uint32_t labels[WARP_TILES];
        Real entries[WARP_TILES][2];
    };

    __device__ __forceinline__ const Real *below(const Real *top, uint32_t rows) const
    {
        return reinterpret_cast<const Real *>(reinterpret_cast<const char *>(top) +
                                              uint64_t(rows) * row_bytes);
    }

    /* The high word of the largest entry in a thread's row. A warp reads its rows together. */
    __device__ __forceinline__ uint32_t largest_in_own_row() const
    {
        constexpr int BURST = WARPS <= 2 ? 16 : WARPS <= 6 ? 8 : 2; /* rows in flight */
        const int lane = threadIdx.x % WARP;
        uint32_t own = 0;
#pragma unroll 1
        for (int first = 0; first < WARP && warp * WARP + first < n; first += BURST) {
            Real found[BURST][WARPS] = {};
#pragma unroll
            for (int i = 0; i < BURST; i++) {
                const Real *from = below(entries + lane, min(warp * WARP + first + i, n - 1));
#pragma unroll
                for (int part = 0; part < WARPS; part++) {
                    if (part * WARP + lane < n) {
                        found[i][part] = from[part * WARP];
                    }
                }
            }
#pragma unroll
            for (int i = 0; i < BURST; i++) {
                uint32_t largest = 0;
#pragma unroll
                for (const Real entry : found[i]) {
                    largest = raised(largest, entry);
                }
                own = select(lane - first == i, __reduce_max_sync(ALL_LANES, largest), own);
            }
        }
        return format<Real>::DOUBLE ? own : high_word(double(__uint_as_float(own)));
    }

    __device__ __forceinline__ void scale_rows()
    {
        const int row = threadIdx.x;
        int exponent = 0;
        const double factor =
            normaliser<double>(max(largest_in_own_row(), format<double>::LEAST_NORMAL), exponent);
        scale.labels[row < n ? n - 1 - row : row] = row < n ? high_word(factor) | row : 0;
        scale.row_exponents[row] = exponent;
        scale.col_exponents[row] = 0;
        __syncthreads();
    }

    /* For the next attempt. The entries are doubles by the time that they are scaled. */
    __device__ __forceinline__ void equilibrate()
    {
        constexpr assay_real TYPE = format<Real>::TYPE;
        how = scaling(how + 1);
        const int own = threadIdx.x;
        const line_steps in = steps_for(how, row_bytes / sizeof(Real), 1);
        int *of_lines = how == ROWS_FIRST ? scale.row_exponents : scale.col_exponents;
        int *of_cross_lines = how == ROWS_FIRST ? scale.col_exponents : scale.row_exponents;
        __syncthreads();
        if (own < n) {
            scale.labels[n - 1 - own] = own;
            of_lines[own] = largest_exponent(entries + own * in.across, TYPE, n, in.along, nullptr);
        }
        __syncthreads();
        if (own < n) {
            of_cross_lines[own] =
                largest_exponent(entries + own * in.along, TYPE, n, in.across, of_lines) -
                top_exponent(how, ASSAY_F64);
        }
        __syncthreads();
    }

    __device__ __forceinline__ int input_col(int panel, int half) const
    {
        return max(n - 1 - (panel * SIDE + 2 * pair_of_lane() + half), 0);
    }

    __device__ __forceinline__ int own_place(int i) const
    {
        return tile_of(warp, i) * SIDE + row_of_lane();
    }

    __device__ __forceinline__ fragment fetch(int panel) const
    {
        fragment next;
#pragma unroll
        for (int i = 0; i < WARP_TILES; i++) {
            next.labels[i] = scale.labels[own_place(i)];
#pragma unroll
            for (int half = 0; half < 2; half++) {
                next.entries[i][half] =
                    *below(entries + input_col(panel, half), next.labels[i] & ROW_MASK);
            }
        }
        return next;
    }

    /* Scales the entries, and puts them where their rows have gone since they were fetched. */
    __device__ __forceinline__ void store_scaled(tile *to, const fragment &next, int panel,
                                                 const uint16_t *destinations) const
    {
#pragma unroll
        for (int i = 0; i < WARP_TILES; i++) {
            const auto scaled = [&](int half) {
                const double entry = next.entries[i][half];
                if (how != ROWS_ONLY) {
                    return times_power_of_two(entry,
                                              -scale.row_exponents[next.labels[i] & ROW_MASK] -
                                                  scale.col_exponents[input_col(panel, half)]);
                }
                return entry * with_high_word(0.0, next.labels[i] & ~ROW_MASK);
            };
            pair_at(to, destinations[own_place(i)], pair_of_lane()) = {scaled(0), scaled(1)};
        }
    }
};
