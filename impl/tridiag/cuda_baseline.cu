/* The baseline: plain bisection in one block a matrix, for up to 512 rows.
 *
 * The block keeps a list of intervals in shared memory, starting from Gershgorin's. Each thread
 * halves one interval with a Sturm count, empty halves are dropped, and a scan compacts the list,
 * until all have converged.
 */
#include "core/launch.cuh"
#include "tridiag/methods.h"
#include "tridiag/search.h"

enum { MAX_ROWS = 512 };

struct interval {
    double low, high;
    int below, end; /* it holds eigenvalues below to end - 1 */
};

/* How many threads before this one have the flag, and how many in all. */
static __device__ int scan_flags(bool flag, int &total)
{
    __shared__ int of_warps[MAX_ROWS / WARP];
    const unsigned votes = __ballot_sync(ALL_LANES, flag);
    if (threadIdx.x % WARP == 0) {
        of_warps[threadIdx.x / WARP] = __popc(votes);
    }
    total = __syncthreads_count(flag);
    int before = __popc(votes & ((1U << threadIdx.x % WARP) - 1));
    for (unsigned warp = 0; warp < threadIdx.x / WARP; warp++) {
        before += of_warps[warp];
    }
    return before;
}

template <class Real>
struct baseline_row {
    Real d, e;
};

template <class Real>
static __device__ int count_below(const baseline_row<Real> *rows, int n, Real x)
{
    constexpr Real TINY = sizeof(Real) == sizeof(double) ? DBL_MIN : FLT_MIN;
    Real pivot = 1;
    int count = 0;
    for (int i = 0; i < n; i++) {
        pivot = rows[i].d - x - rows[i].e * (rows[i].e / pivot);
        pivot = fabs(pivot) < TINY ? -TINY : pivot;
        count += pivot < 0;
    }
    return count;
}

template <class Real>
static __global__ void __launch_bounds__(MAX_ROWS) bisect(const __grid_constant__ tridiag_job job)
{
    __shared__ baseline_row<Real> rows[MAX_ROWS];
    __shared__ interval list[MAX_ROWS];
    await_previous_kernel();
    const int n = int(job.t.n);
    const index_range range = range_of(&job, blockIdx.x);
    const precision p = precision_of(&job, blockIdx.x);
    if (threadIdx.x < n) {
        const packed_row row = job.rows[(blockIdx.x + 1) * job.packed_rows - n + threadIdx.x];
        rows[threadIdx.x] = {Real(row.d), Real(row.e)};
    }
    if (threadIdx.x == 0) {
        list[0] = {job.facts[blockIdx.x].low, job.facts[blockIdx.x].high, 0, n};
    }
    int length = range.wanted > 0;
    for (bool halving = length > 0; __syncthreads_or(halving);) {
        const interval own = list[threadIdx.x < length ? threadIdx.x : 0];
        halving =
            threadIdx.x < length &&
            own.high - own.low > fmax(p.absolute, p.relative * fmax(fabs(own.low), fabs(own.high)));
        const double middle = (own.low + own.high) / 2;
        const int count =
            max(own.below, min(count_below(rows, halving ? n : 0, Real(middle)), own.end));
        const interval left = {own.low, middle, own.below, count};
        const interval right = {middle, own.high, count, own.end};
        const bool splits = halving && count > own.below && count < own.end;
        int added = 0;
        const int position = scan_flags(splits, added);
        if (halving) {
            list[threadIdx.x] = count > own.below ? left : right;
        }
        if (splits) {
            list[length + position] = right;
        }
        length += added;
    }
    if (threadIdx.x < length) {
        const interval own = list[threadIdx.x];
        for (int64_t i = larger(own.below, range.first);
             i < smaller(own.end, range.first + range.wanted); i++) {
            record_value(&job, blockIdx.x, i - range.first, (own.low + own.high) / 2);
        }
    }
}

void tridiag_find_baseline(assay_context *context, const tridiag_job *job)
{
    if (job->t.n > MAX_ROWS) {
        context_fail(context, ASSAY_UNAVAILABLE, "cuda-baseline takes at most %d rows", MAX_ROWS);
    }
    launch(context, job->t.type == ASSAY_F64 ? bisect<double> : bisect<float>,
           {dim3(job->t.batch), dim3(round_up(larger(job->t.n, 1), WARP))}, *job);
    tridiag_sort_cuda(context, job);
}
