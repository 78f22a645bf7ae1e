/* Inverses up to 512 square, a block to each, by Gauss-Jordan elimination on the tensor cores.
 *
 * The matrix lies by rows in shared memory, or in the workspace if it is too large, and becomes
 * weights as job.h describes. A thread has a row while a panel of 8 columns is cleared.
 * Then each warp takes 32 columns, and adds the panel's weights times the pivot rows to them. So no
 * warp changes the part of a pivot row that another still needs. Floats are widened.
 */
#include "det/cuda_block.cuh"
#include "det/cuda_factor.cuh"
#include "det/methods.h"

#include <cuda_pipeline_primitives.h>

/* The rows and the columns are padded with zeros, to whole products. */
struct work_layout {
    int rows, cols, pitch;

    /* In shared memory, an odd number of pairs a row puts 8 rows in different banks. */
    __host__ __device__ work_layout(int n, bool on_chip)
        : rows(round_up(n, 2 * SIDE)), cols(round_up(n, SIDE)), pitch(cols + (on_chip ? 2 : 0))
    {
    }
};

/* What is known of a column of the matrix, which is a row of the inverse. */
struct alignas(16) column_record {
    double pivot; /* negated for the permutation's sign, until it is replaced by its inverse */
    int pivot_row, exponent;
};

template <class Real, int WARPS, bool ON_CHIP>
struct block_inversion {
    static constexpr int NOT_YET = -1;

    pivot_search<WARPS> &search;
    column_record *columns;
    int *row_exponents;
    double *entries;
    work_layout layout;
    int n, warp;

    /* Of the thread's own row. */
    int pivot_col;
    double pivot, factor;
    bool odd; /* the number of earlier pivot rows that lie below it */

    __device__ __forceinline__ double &at(int row, int col) const
    {
        return entries[row * layout.pitch + col];
    }

    __device__ __forceinline__ double2 &pair_at(int row, int col) const
    {
        return reinterpret_cast<double2 &>(at(row, col));
    }

    __device__ __forceinline__ bool has_line() const
    {
        return int(threadIdx.x) < n;
    }

    /* A thread a column. */
    __device__ __forceinline__ void load(const Real *from, int64_t row_stride) const
    {
        const int col = threadIdx.x;
        const int filled = has_line() ? n : 0;
        from += col;
#pragma unroll 16
        for (int row = 0; row < filled; row++, from += row_stride) {
            if constexpr (ON_CHIP && format<Real>::DOUBLE) {
                __pipeline_memcpy_async(&at(row, col), from, sizeof(double));
            } else {
                at(row, col) = __ldg(from);
            }
        }
        ROLLED
        for (int row = filled; row < layout.rows && col < layout.cols; row++) {
            at(row, col) = 0;
        }
        __pipeline_commit();
        __pipeline_wait_prior(0);
        __syncthreads();
    }

    __device__ __forceinline__ void scale_rows()
    {
        const int row = threadIdx.x;
        if (has_line()) {
            uint32_t largest = format<double>::LEAST_NORMAL;
#pragma unroll 4
            for (int col = 0; col < layout.cols; col += 2) {
                const double2 pair = pair_at(row, col);
                largest = raised(raised(largest, pair.x), pair.y);
            }
            int exponent = 0;
            factor = normaliser<double>(largest, exponent);
#pragma unroll 4
            for (int col = 0; col < layout.cols; col += 2) {
                const double2 pair = pair_at(row, col);
                pair_at(row, col) = {pair.x * factor, pair.y * factor};
            }
            row_exponents[row] = exponent;
            columns[row].exponent = 0;
        }
        __syncthreads();
    }

    /* The first lines' exponents pass through `row_exponents`, whichever they are. */
    __device__ __forceinline__ void equilibrate(scaling how) const
    {
        const int own = threadIdx.x;
        const line_steps steps = steps_for(how, layout.pitch, 1);
        int of_line = 0, of_cross_line = 0;
        if (has_line()) {
            row_exponents[own] = of_line =
                largest_exponent(entries + own * steps.across, ASSAY_F64, n, steps.along, nullptr);
        }
        __syncthreads();
        if (has_line()) {
            double *line = entries + own * steps.along;
            of_cross_line = scale_cross_line(line, steps.across, line, steps.across, ASSAY_F64, n,
                                             row_exponents);
        }
        __syncthreads();
        if (has_line()) {
            row_exponents[own] = how == ROWS_FIRST ? of_line : of_cross_line;
            columns[own].exponent = how == ROWS_FIRST ? of_cross_line : of_line;
        }
    }

    __device__ __forceinline__ void clear_column(panel_row &row, int first, int k)
    {
        const bool eligible = pivot_col == NOT_YET;
        candidate lead = search.select_pivot(candidate::from(row, k, eligible, 0), k % 2, warp,
                                             WARPS == 1 ? 1 : blockDim.x / WARP);
        const uint32_t lead_row = lead.key & ROW_MASK;
        odd ^= eligible && threadIdx.x < lead_row;
        if (threadIdx.x == lead_row) {
            pivot_col = first + k;
            pivot = row[k];
        }
        const double weight = threadIdx.x == lead_row ? 0 : row[k] * -lead.row[k];
        row.add(weight, lead.row);
        row[k] = weight;
    }

    __device__ __forceinline__ void clear_panel(int first)
    {
        panel_row row = {};
#pragma unroll
        for (int i = 0; i < PAIRS_A_ROW; i++) {
            row.pairs[i] = has_line() ? pair_at(threadIdx.x, first + 2 * i) : double2{};
        }
#pragma unroll
        for (int k = 0; k < SIDE; k++) {
            if (k == 0 || first + k < n) {
                clear_column(row, first, k);
            }
        }
#pragma unroll
        for (int i = 0; i < PAIRS_A_ROW; i++) {
            if (has_line()) {
                pair_at(threadIdx.x, first + 2 * i) = row.pairs[i];
            }
        }
        if (has_line() && pivot_col >= first) {
            columns[pivot_col].pivot_row = threadIdx.x;
        }
        __syncthreads();
    }

    /* A tile's rows are taken in the order 0, 4, 1, 5 and so on, so that banks do not clash. */
    __device__ __forceinline__ void apply_panel(int first) const
    {
        const int left = warp * WARP;
        const int own_pair = 2 * pair_of_lane();
        const double *leads[2];
#pragma unroll
        for (int half = 0; half < 2; half++) {
            const int row = columns[min(first + own_pair + half, n - 1)].pivot_row;
            leads[half] = &at(row, left + row_of_lane());
        }
        bool live[WARP_TILES];
        double2 of_pivot_rows[WARP_TILES] = {};
#pragma unroll
        for (int i = 0; i < WARP_TILES; i++) {
            live[i] = left + i * SIDE < n && left + i * SIDE != first;
            if (live[i]) {
                of_pivot_rows[i] = {leads[0][i * SIDE], leads[1][i * SIDE]};
            }
        }
        __syncwarp();
        double2 sums[WARP_TILES][2] = {};
#pragma unroll 1
        for (int row = row_of_lane() / 2 + row_of_lane() % 2 * 4; row < layout.rows;
             row += 2 * SIDE) {
            const double2 weights[2] = {pair_at(row, first + own_pair),
                                        pair_at(row + SIDE, first + own_pair)};
            double2 *upper = &pair_at(row, left + own_pair);
            double2 *lower = &pair_at(row + SIDE, left + own_pair);
#pragma unroll
            for (int i = 0; i < WARP_TILES; i++) {
                if (live[i]) {
                    sums[i][0] = upper[i * PAIRS_A_ROW];
                    sums[i][1] = lower[i * PAIRS_A_ROW];
                }
            }
#pragma unroll
            for (int i = 0; i < WARP_TILES; i++) {
                add_two_products(sums[i], weights, of_pivot_rows[i]);
            }
#pragma unroll
            for (int i = 0; i < WARP_TILES; i++) {
                if (live[i]) {
                    upper[i * PAIRS_A_ROW] = sums[i][0];
                    lower[i * PAIRS_A_ROW] = sums[i][1];
                }
            }
        }
        __syncthreads();
    }

    /* Every thread gets the product of the pivots, with what scaling took out. */
    __device__ __forceinline__ attempt eliminate()
    {
        pivot_col = has_line() ? NOT_YET : n;
        odd = false;
#pragma unroll 1
        for (int first = 0; first < n; first += SIDE) {
            clear_panel(first);
            apply_panel(first);
        }
        if (has_line()) {
            columns[pivot_col].pivot = odd ? -pivot : pivot;
            at(threadIdx.x, pivot_col) += 1;
        }
        __syncthreads();
        pivot_product<double> part;
        ROLLED
        for (int k = threadIdx.x % WARP; k < n; k += WARP) {
            part.include(columns[k].pivot);
            part.exponent += row_exponents[k] + columns[k].exponent;
        }
        return product_over_warp(part);
    }

    /* A thread a column of the inverse, which goes with its row of the matrix. */
    __device__ __forceinline__ void store(Real *to, scaling how, bool is_regular) const
    {
        __syncthreads();
        if (has_line()) {
            columns[pivot_col].pivot = is_regular ? inverse_of(pivot) : NAN;
        }
        __syncthreads();
        const int count = has_line() ? n : 0;
        const double *__restrict__ weights = entries + pivot_col;
        Real *__restrict__ own = to + threadIdx.x;
        if (how == ROWS_ONLY) {
#pragma unroll 8
            for (int k = 0; k < count; k++) {
                const column_record column = columns[k];
                own[k * n] = weights[column.pivot_row * layout.pitch] * column.pivot * factor;
            }
            return;
        }
        ROLLED
        for (int k = 0; k < count; k++) {
            const column_record column = columns[k];
            own[k * n] = times_power_of_two(weights[column.pivot_row * layout.pitch] * column.pivot,
                                            -column.exponent - row_exponents[threadIdx.x]);
        }
    }
};

/* Shared memory holds the search, the columns' records, the entries if they are ON_CHIP, and the
 * rows' exponents. Otherwise `in_global` has the entries of every block. */
template <class Real, int WARPS, bool ON_CHIP>
static __global__ void __maxnreg__(WARPS == 1 ? 96 : 128)
    invert_blocks(const det_job job, int64_t first, void *in_global)
{
    extern __shared__ __align__(sizeof(double2)) uint8_t shared[];
    const int64_t index = first + blockIdx.x;
    const int n = job.a.n;
    const work_layout layout(n, ON_CHIP);
    const int size = layout.rows * layout.pitch;
    auto *search = reinterpret_cast<pivot_search<WARPS> *>(shared);
    auto *columns = reinterpret_cast<column_record *>(search + 1);
    auto *on_chip = reinterpret_cast<double *>(columns + n);
    block_inversion<Real, WARPS, ON_CHIP> work = {
        *search,
        columns,
        reinterpret_cast<int *>(on_chip + (ON_CHIP ? size : 0)),
        ON_CHIP ? on_chip : static_cast<double *>(in_global) + int64_t(blockIdx.x) * size,
        layout,
        n,
        WARPS == 1 ? 0 : own_warp()};
    await_previous_kernel();
    bool uneven_rows = false;
    int last_least_pivot = 0;
#pragma unroll 1
    for (scaling how = ROWS_ONLY;; how = scaling(how + 1)) {
        work.load(matrix_at<Real>(job.a, index), job.a.row_stride);
        if (how == ROWS_ONLY) {
            work.scale_rows();
            uneven_rows = has_uneven_rows(work.row_exponents, n);
        } else {
            work.equilibrate(how);
        }
        const auto [det, least_pivot] = work.eliminate();
        const bool is_last = least_pivot >= least_trusted_exponent(how, ASSAY_F64, uneven_rows);
        const bool is_best =
            (is_last || how != ROWS_ONLY) &&
            is_best_attempt(how, ASSAY_F64, det.mantissa, least_pivot, last_least_pivot);
        if (is_best) {
            work.store(inverse_at<Real>(job, index), how, has_exponent(det.mantissa));
        }
        if (is_best && threadIdx.x == 0) {
            det_store(&job, format<Real>::TYPE, index, det);
        }
        if (is_last) {
            return;
        }
        last_least_pivot = least_pivot;
        __syncthreads();
    }
}

template <class Real, int WARPS, bool ON_CHIP = true>
static bool try_shape(assay_context *context, const det_job *job)
{
    static_assert(WARPS * WARP <= MAX_ROWS);
    const assay_matrices &a = job->a;
    const work_layout layout(a.n, ON_CHIP);
    const int64_t matrix_bytes = int64_t(layout.rows) * layout.pitch * sizeof(double);
    const int64_t bytes = sizeof(pivot_search<WARPS>) +
                          a.n * (sizeof(column_record) + sizeof(int)) +
                          (ON_CHIP ? matrix_bytes : 0);
    if (a.n > WARPS * WARP || bytes > context->gpu.shared_bytes) {
        return false;
    }
    launch_blocks(context, invert_blocks<Real, WARPS, ON_CHIP>, job, bytes,
                  ON_CHIP ? 0 : matrix_bytes);
    return true;
}

template <class Real>
static bool try_shapes(assay_context *context, const det_job *job)
{
    return try_shape<Real, 1>(context, job) || try_shape<Real, 5>(context, job) ||
           try_shape<Real, 16, false>(context, job);
}

bool invert_in_blocks(assay_context *context, const det_job *job)
{
    return (job->a.type == ASSAY_F64 ? try_shapes<double> : try_shapes<float>)(context, job);
}
