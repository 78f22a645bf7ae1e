/* Determinants and inverses of any size, by blocked elimination on a scaled copy in global memory.
 *
 * In the copy, a column lies along memory. For each panel of columns, a block factors it, a thread
 * for each later column makes the swaps and solves for its top, and tiles of the rest subtract a
 * product. The batch goes through in parts, which bounds the workspace.
 *
 * For an inverse, the copy is padded with zeros to whole panels, and the identity's columns follow
 * it. They go through the elimination as later columns do, and then through back substitution.
 *
 * Equilibrating costs little beside the elimination, so the first attempt is ROWS_FIRST. The host
 * does not wait to learn which matrices need the other order: it launches those kernels anyway, and
 * their blocks return at once for every other matrix.
 */
#include "det/cuda_panel_factor.cuh"
#include "det/cuda_panel_update.cuh"
#include "det/methods.h"

#include <initializer_list>

enum {
    MAX_PART = 65535, /* matrices: the most that a grid's second dimension takes */
    PART_BYTES = 512 << 20,
};

static launch_shape warp_a_line(int lines, unsigned count)
{
    return {dim3(divide_up(lines, THREADS / WARP), count), THREADS};
}

static __device__ __forceinline__ int own_line()
{
    return blockIdx.x * (THREADS / WARP) + threadIdx.x / WARP;
}

/* A warp for each line, or else for each cross line. */
template <class Real>
static __global__ void find_exponents(const part<Real> p, const assay_matrices a, bool cross)
{
    const int own = own_line();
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
    const int col = own_line();
    if (!p.begin() || col >= p.cols) {
        return;
    }
    const Real *from = matrix_at<Real>(a, p.first + blockIdx.y) + col;
    for (int row = threadIdx.x % WARP; row < p.pitch; row += WARP) {
        p.column(col)[row] =
            row < p.n && col < p.n
                ? Real(times_power_of_two(from[row * a.row_stride],
                                          -p.row_exponents()[row] - p.col_exponents()[col]))
                : Real(col == p.pitch + row);
    }
}

/* A warp for each row of the inverse. */
template <class Real>
static __global__ void store_inverses(const part<Real> p, const det_job job)
{
    const int row = own_line();
    if (!p.begin() || row >= p.n || !p.is_best()) {
        return;
    }
    const bool is_regular = has_exponent(p.states[blockIdx.y].det.mantissa);
    Real *to = inverse_at<Real>(job, p.first + blockIdx.y) + int64_t(row) * p.n;
    for (int col = threadIdx.x % WARP; col < p.n; col += WARP) {
        to[col] = is_regular ? times_power_of_two(p.column(p.pitch + col)[row],
                                                  -p.col_exponents()[row] - p.row_exponents()[col])
                             : NAN;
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
    if (p.is_best()) {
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
    launch(context, find_exponents<Real>, warp_a_line(p.n, count), p, job->a, false);
    launch(context, find_exponents<Real>, warp_a_line(p.n, count), p, job->a, true);
    launch(context, copy_scaled<Real>, warp_a_line(p.cols, count), p, job->a);
    for (int first = 0; first < p.n; first += PANEL) {
        const int rows = p.n - first;
        const int bytes = sizeof(Real) * PANEL * rows;
        const bool staged = bytes <= most_staged_bytes;
        const unsigned threads = smaller(round_up(rows, WARP), PANEL_THREADS);
        launch(
            context, factor_panel<Real>,
            varying_shape(context, dim3(1, count), threads, STORAGE_BYTES + (staged ? bytes : 0)),
            p, first, staged);
        const int end = first + PANEL;
        if (end < p.cols) {
            launch(context, swap_and_solve<Real>,
                   {dim3(divide_up(p.cols - end, TILE), count), TILE}, p, first);
            subtract(context, p, count, {first, end, p.n, end});
        }
    }
}

template <class Real>
static void substitute_back(assay_context *context, const det_job *job, const part<Real> &p,
                            unsigned count)
{
    for (int first = p.pitch - PANEL; first >= 0; first -= PANEL) {
        launch(context, solve_upper<Real>, {dim3(divide_up(p.n, TILE), count), TILE}, p, first);
        subtract(context, p, count, {first, 0, first, p.pitch});
    }
    launch(context, store_inverses<Real>, warp_a_line(p.n, count), p, *job);
}

template <class Real>
static void work_through(assay_context *context, const det_job *job)
{
    const int64_t n = job->a.n;
    const int64_t pitch = round_up(n, PANEL);
    const int64_t cols = job->inverses ? pitch + n : n;
    const int64_t bytes = cols * pitch * sizeof(Real);
    const int64_t most = larger(1, smaller(MAX_PART, PART_BYTES / larger(bytes, 1)));
    const int64_t length = divide_up(job->a.batch, divide_up(job->a.batch, most));
    const auto take = [&](int64_t each) {
        return workspace_take(context, ON_DEVICE, length * each);
    };
    part<Real> p = {0,
                    int(n),
                    int(pitch),
                    int(cols),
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
            if (job->inverses) {
                substitute_back(context, job, p, count);
            }
            launch(context, store_results<Real>, {dim3(1, count), WARP}, p, *job);
        }
    }
}

void det_by_panels(assay_context *context, const det_job *job)
{
    (job->a.type == ASSAY_F64 ? work_through<double> : work_through<float>)(context, job);
}
