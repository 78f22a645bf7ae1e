/* Determinants of any size, by blocked elimination on a scaled copy in global memory.
 *
 * In the copy, a column lies along memory. For each panel of columns, a block factors it, a thread
 * for each later column makes the swaps and solves for its top, and tiles of the rest subtract a
 * product. The batch goes through in parts, which bounds the workspace.
 *
 * Equilibrating is little beside the elimination, so the first attempt is ROWS_FIRST. The host
 * does not wait to learn which matrices need the other order: it launches those kernels anyway, and
 * their blocks return at once for every other matrix.
 */
#include "det/cuda_real.cuh"
#include "det/methods.h"

#include <initializer_list>

enum {
    PANEL = 32,
    THREADS = 256,
    PANEL_THREADS = 512,
    TILE = 64,
    TILE_SIDE = 16,   /* threads */
    MAX_PART = 65535, /* matrices: the most that a grid's second dimension takes */
    PART_BYTES = 512 << 20,
};

/* How one matrix stands. */
struct progress {
    wide_real det;
    int least_pivot, last_least_pivot; /* exponents, in this attempt and the one before */
    bool done;
};

/* Its kernels have a matrix for each blockIdx.y. */
template <class Real>
struct part {
    int64_t first; /* in the batch */
    int n, pitch;
    scaling how;
    Real *copies;
    int *exponents; /* for each matrix, n of lines and n of cross lines */
    int *swaps;     /* for each matrix, the pivot rows of the latest panel */
    progress *states;

    /* Waits for the kernel before, and says whether this matrix has anything left to do. */
    __device__ bool begin() const
    {
        await_previous_kernel();
        return how == ROWS_FIRST || !states[blockIdx.y].done;
    }

    __device__ Real *column(int col) const
    {
        return copies + (int64_t(blockIdx.y) * n + col) * pitch;
    }

    __device__ int *own_exponents() const
    {
        return exponents + int64_t(blockIdx.y) * 2 * n;
    }
};

/* A warp for each line, or else for each cross line. */
template <class Real>
static __global__ void find_exponents(const part<Real> p, const assay_matrices a, bool cross)
{
    const int own = blockIdx.x * (THREADS / WARP) + threadIdx.x / WARP;
    if (!p.begin() || own >= p.n) {
        return;
    }
    const line_steps in = steps_for(p.how, a.row_stride, 1);
    const Real *from =
        matrix_at<Real>(a, p.first + blockIdx.y) + own * (cross ? in.along : in.across);
    const int64_t step = cross ? in.across : in.along;
    int *exponents = p.own_exponents();
    int largest = NO_EXPONENT;
    for (int i = threadIdx.x % WARP; i < p.n; i += WARP) {
        const double entry = from[i * step];
        if (has_exponent(entry)) {
            largest = max(largest, exponent_of(entry) - (cross ? exponents[i] : 0));
        }
    }
    largest = __reduce_max_sync(ALL_LANES, largest);
    if (threadIdx.x % WARP == 0) {
        exponents[cross * p.n + own] =
            largest - (cross ? top_exponent(p.how, format<Real>::TYPE) : 0);
    }
}

/* A warp a column. */
template <class Real>
static __global__ void copy_scaled(const part<Real> p, const assay_matrices a)
{
    const int col = blockIdx.x * (THREADS / WARP) + threadIdx.x / WARP;
    if (!p.begin() || col >= p.n) {
        return;
    }
    const Real *from = matrix_at<Real>(a, p.first + blockIdx.y) + col;
    const int *of_rows = p.own_exponents() + (p.how == ROWS_FIRST ? 0 : p.n);
    const int *of_cols = p.own_exponents() + (p.how == ROWS_FIRST ? p.n : 0);
    for (int row = threadIdx.x % WARP; row < p.n; row += WARP) {
        p.column(col)[row] =
            Real(times_power_of_two(from[row * a.row_stride], -of_rows[row] - of_cols[col]));
    }
}

/* From its first diagonal entry down. */
template <class Real>
struct panel {
    Real *entries;
    int64_t pitch;
    int rows, cols;

    __device__ Real &at(int row, int col) const
    {
        return entries[col * pitch + row];
    }

    __device__ void copy_from(const panel &other) const
    {
        for (int row = threadIdx.x; row < rows; row += blockDim.x) {
#pragma unroll 8
            for (int col = 0; col < cols; col++) {
                at(row, col) = other.at(row, col);
            }
        }
        __syncthreads();
    }

    /* A candidate has its magnitude in the high half and its row in the low. */
    __device__ int find_pivot(int k, uint64_t *by_warp) const
    {
        uint64_t best = 0;
        for (int row = k + threadIdx.x; row < rows; row += blockDim.x) {
            best = max(best, uint64_t(high_word(at(row, k)) & format<Real>::MAGNITUDE) << 32 | row);
        }
        for (int distance = 1; distance < WARP; distance *= 2) {
            best = max(best, __shfl_xor_sync(ALL_LANES, best, distance));
        }
        if (threadIdx.x % WARP == 0) {
            by_warp[threadIdx.x / WARP] = best;
        }
        __syncthreads();
        for (unsigned warp = 0; warp < blockDim.x / WARP; warp++) {
            best = max(best, by_warp[warp]);
        }
        return uint32_t(best);
    }

    /* A thread has the rows here that it will search next, so no barrier lies between. */
    __device__ void clear_column(int k, Real inverse, const Real *lead) const
    {
        for (int row = k + 1 + threadIdx.x; row < rows; row += blockDim.x) {
            const Real multiplier = at(row, k) *= inverse;
#pragma unroll 4
            for (int col = k + 1; col < cols; col++) {
                at(row, col) = fma(-multiplier, lead[col], at(row, col));
            }
        }
    }
};

/* A staged panel follows this in shared memory. */
template <class Real>
struct panel_storage {
    uint64_t by_warp[PANEL_THREADS / WARP];
    Real lead[PANEL];
};

/* Works in shared memory if the panel is `staged` there, and else where it lies. */
template <class Real>
static __global__ void __launch_bounds__(PANEL_THREADS, 2)
    factor_panel(const part<Real> p, int first, bool staged)
{
    extern __shared__ __align__(sizeof(double)) uint8_t shared[];
    auto &storage = *reinterpret_cast<panel_storage<Real> *>(shared);
    Real *lead = storage.lead;
    const int rows = p.n - first;
    const panel<Real> in_global = {p.column(first) + first, p.pitch, rows, min(rows, int(PANEL))};
    const panel<Real> work =
        staged ? panel<Real>{reinterpret_cast<Real *>(&storage + 1), rows, rows, in_global.cols}
               : in_global;

    if (!p.begin()) {
        return;
    }
    if (staged) {
        work.copy_from(in_global);
    }
    progress &state = p.states[blockIdx.y];
    const bool resumes = first && threadIdx.x == 0;
    wide_real det = resumes ? state.det : wide_real{1, 0};
    int least_pivot = resumes ? state.least_pivot : INT32_MAX;
    for (int k = 0; k < work.cols; k++) {
        const int row = work.find_pivot(k, storage.by_warp);
        if (int(threadIdx.x) < work.cols) {
            lead[threadIdx.x] = work.at(row, threadIdx.x);
            work.at(row, threadIdx.x) = work.at(k, threadIdx.x);
            work.at(k, threadIdx.x) = lead[threadIdx.x];
        }
        __syncthreads();
        if (threadIdx.x == 0) {
            det = wide_times(det, row == k ? lead[k] : -lead[k]);
            least_pivot =
                min(least_pivot, has_exponent(lead[k]) ? exponent_of(lead[k]) : NO_EXPONENT);
            p.swaps[blockIdx.y * PANEL + k] = row;
        }
        work.clear_column(k, inverse_of(lead[k]), lead);
    }
    if (threadIdx.x == 0) {
        state.det = det;
        state.least_pivot = least_pivot;
    }
    if (staged) {
        __syncthreads();
        in_global.copy_from(work);
    }
}

template <class Real>
static __global__ void __launch_bounds__(TILE) swap_and_solve(const part<Real> p, int first)
{
    __shared__ Real lower[PANEL][PANEL];
    if (!p.begin()) {
        return;
    }
    for (int at = threadIdx.x; at < PANEL * PANEL; at += TILE) {
        lower[at / PANEL][at % PANEL] = p.column(first + at / PANEL)[first + at % PANEL];
    }
    __syncthreads();
    const int col = first + PANEL + blockIdx.x * TILE + threadIdx.x;
    if (col >= p.n) {
        return;
    }
    Real *column = p.column(col) + first;
    Real top[PANEL];
#pragma unroll
    for (int k = 0; k < PANEL; k++) {
        const int row = p.swaps[blockIdx.y * PANEL + k];
        top[k] = column[row];
        column[row] = column[k];
    }
#pragma unroll
    for (int k = 0; k < PANEL; k++) {
        column[k] = top[k];
#pragma unroll
        for (int row = k + 1; row < PANEL; row++) {
            top[row] = fma(-lower[k][row], top[k], top[row]);
        }
    }
}

template <class Real>
static __device__ void subtract_from_tile(const part<Real> &p, int first, int top, int left)
{
    constexpr int EACH = TILE / TILE_SIDE;
    __shared__ Real lower[PANEL][TILE];
    __shared__ Real upper[TILE][PANEL + 2]; /* two columns at a time meet different banks */
    const int down = threadIdx.x % TILE_SIDE;
    const int across = threadIdx.x / TILE_SIDE;

#pragma unroll
    for (int done = 0; done < PANEL * TILE; done += THREADS) {
        const int at = done + threadIdx.x;
        lower[at / TILE][at % TILE] = p.column(first + at / TILE)[min(top + at % TILE, p.n - 1)];
        upper[at / PANEL][at % PANEL] =
            p.column(min(left + at / PANEL, p.n - 1))[first + at % PANEL];
    }
    const auto entry = [&](int i) {
        const int row = top + down + i % EACH * TILE_SIDE;
        const int col = left + across + i / EACH * TILE_SIDE;
        return row < p.n && col < p.n ? p.column(col) + row : nullptr;
    };
    Real sums[EACH * EACH];
#pragma unroll
    for (int i = 0; i < EACH * EACH; i++) {
        sums[i] = entry(i) ? *entry(i) : 0;
    }
    __syncthreads();
#pragma unroll 8
    for (int k = 0; k < PANEL; k++) {
#pragma unroll
        for (int i = 0; i < EACH * EACH; i++) {
            sums[i] = fma(-lower[k][down + i % EACH * TILE_SIDE],
                          upper[across + i / EACH * TILE_SIDE][k], sums[i]);
        }
    }
#pragma unroll
    for (int i = 0; i < EACH * EACH; i++) {
        if (entry(i)) {
            *entry(i) = sums[i];
        }
    }
}

/* A block a tile. */
template <class Real>
static __global__ void __launch_bounds__(THREADS)
    subtract_product(const part<Real> p, int first, int tiles_down)
{
    await_previous_kernel();
    subtract_from_tile(p, first, first + PANEL + blockIdx.x % tiles_down * TILE,
                       first + PANEL + blockIdx.x / tiles_down * TILE);
}

/* A block for each column of tiles, so that few are launched in vain. */
template <class Real>
static __global__ void __launch_bounds__(THREADS)
    subtract_product_if_needed(const part<Real> p, int first)
{
    if (!p.begin()) {
        return;
    }
    ROLLED
    for (int top = first + PANEL; top < p.n; top += TILE) {
        subtract_from_tile(p, first, top, first + PANEL + blockIdx.x * TILE);
        __syncthreads();
    }
}

/* A warp a matrix. */
template <class Real>
static __global__ void store_results(const part<Real> p, const det_job job)
{
    constexpr assay_real TYPE = format<Real>::TYPE;
    if (!p.begin()) {
        return;
    }
    int taken = 0;
    exponent_range lines;
    for (int i = threadIdx.x; i < p.n; i += WARP) {
        taken += p.own_exponents()[i] + p.own_exponents()[p.n + i];
        lines.include(p.own_exponents()[i]);
    }
    taken = __reduce_add_sync(ALL_LANES, taken);
    const bool uneven = lines.is_uneven<WARP>();
    __syncwarp();
    if (threadIdx.x != 0) {
        return;
    }
    progress &state = p.states[blockIdx.y];
    if (p.n == 0) {
        state = {{1, 0}};
    }
    if (p.how == ROWS_FIRST ||
        (columns_first_wins(TYPE, state.least_pivot, state.last_least_pivot) &&
         isfinite(state.det.mantissa))) {
        det_store(&job, TYPE, p.first + blockIdx.y,
                  {state.det.mantissa, state.det.exponent + taken});
    }
    state.last_least_pivot = state.least_pivot;
    state.done = state.least_pivot >= least_trusted_exponent(p.how, TYPE, uneven);
}

template <class Real>
static void eliminate(assay_context *context, const det_job *job, const part<Real> &p,
                      unsigned count)
{
    constexpr int STORAGE_BYTES = sizeof(panel_storage<Real>);
    const int most_staged_bytes = context->gpu.shared_bytes - STORAGE_BYTES;
    const launch_shape warp_a_line = {dim3(divide_up(p.n, THREADS / WARP), count), THREADS};
    launch(context, find_exponents<Real>, warp_a_line, p, job->a, false);
    launch(context, find_exponents<Real>, warp_a_line, p, job->a, true);
    launch(context, copy_scaled<Real>, warp_a_line, p, job->a);
    for (int first = 0; first < p.n; first += PANEL) {
        const int rows = p.n - first;
        const int bytes = sizeof(Real) * PANEL * rows;
        const bool staged = bytes <= most_staged_bytes;
        const unsigned threads = smaller(round_up(rows, WARP), PANEL_THREADS);
        launch(
            context, factor_panel<Real>,
            varying_shape(context, dim3(1, count), threads, STORAGE_BYTES + (staged ? bytes : 0)),
            p, first, staged);
        if (rows > PANEL) {
            const int tiles = divide_up(rows - PANEL, TILE);
            launch(context, swap_and_solve<Real>, {dim3(tiles, count), TILE}, p, first);
            if (p.how == ROWS_FIRST) {
                launch(context, subtract_product<Real>, {dim3(tiles * tiles, count), THREADS}, p,
                       first, tiles);
            } else {
                launch(context, subtract_product_if_needed<Real>, {dim3(tiles, count), THREADS}, p,
                       first);
            }
        }
    }
}

template <class Real>
static void work_through(assay_context *context, const det_job *job)
{
    const int64_t n = job->a.n;
    const int64_t pitch = round_up(n, PANEL);
    const int64_t bytes = n * pitch * sizeof(Real);
    const int64_t most = larger(1, smaller(MAX_PART, PART_BYTES / larger(bytes, 1)));
    const int64_t length = divide_up(job->a.batch, divide_up(job->a.batch, most));
    const auto take = [&](int64_t each) {
        return workspace_take(context, ON_DEVICE, length * each);
    };
    part<Real> p = {0,
                    int(n),
                    int(pitch),
                    ROWS_FIRST,
                    static_cast<Real *>(take(bytes)),
                    static_cast<int *>(take(2 * n * sizeof(int))),
                    static_cast<int *>(take(PANEL * sizeof(int))),
                    static_cast<progress *>(take(sizeof(progress)))};
    for (; p.first < job->a.batch; p.first += length) {
        const unsigned count = smaller(length, job->a.batch - p.first);
        for (const scaling how : {ROWS_FIRST, COLUMNS_FIRST}) {
            p.how = how;
            if (n > 0) {
                eliminate(context, job, p, count);
            }
            launch(context, store_results<Real>, {dim3(1, count), WARP}, p, *job);
        }
    }
}

void det_by_panels(assay_context *context, const det_job *job)
{
    (job->a.type == ASSAY_F64 ? work_through<double> : work_through<float>)(context, job);
}
