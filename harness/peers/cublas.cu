/* getrfBatched, and then the product of the diagonal. It takes the rows for columns, and a
 * transpose has the same determinant. */
#include "peers/cuda_peer.cuh"
#include "problems/det/det.h"

#include <cublas_v2.h>

enum { THREADS = 256 };

struct solver {
    cublasHandle_t handle;
    int n, batch;
    char *input; /* into which `matrices` point */
    void **matrices;
    int *pivots, *infos;
};

static __global__ void point_at_matrices(const solver s, int64_t bytes_each)
{
    const int64_t i = int64_t(blockIdx.x) * THREADS + threadIdx.x;
    if (i < s.batch) {
        s.matrices[i] = s.input + i * bytes_each;
    }
}

template <class Real>
static __global__ void multiply_diagonals(const solver s, int64_t row_stride, Real *values,
                                          Real *signs)
{
    const int64_t i = int64_t(blockIdx.x) * THREADS + threadIdx.x;
    if (i >= s.batch) {
        return;
    }
    const Real *factors = static_cast<const Real *>(s.matrices[i]);
    double mantissa = 1;
    int exponent = 0;
    for (int k = 0; k < s.n; k++) {
        const double pivot = factors[k * row_stride + k];
        int taken = 0;
        mantissa = frexp(mantissa * (s.pivots[i * s.n + k] == k + 1 ? pivot : -pivot), &taken);
        exponent += taken;
    }
    mantissa = s.infos[i] > 0 ? 0 : mantissa;
    if (signs) {
        signs[i] = (mantissa > 0) - (mantissa < 0);
        values[i] = log(fabs(mantissa)) + exponent * M_LN2;
    } else {
        values[i] = ldexp(mantissa, exponent);
    }
}

static void close_solver(assay_call *call)
{
    solver *s = static_cast<solver *>(call->state);
    LOADED(cublasDestroy)(s->handle);
    cudaFree(s->matrices);
    cudaFree(s->pivots);
    cudaFree(s->infos);
    free(s);
}

static const char *objection(const assay_call *call)
{
    const assay_array &a = call->arrays[DET_MATRICES];
    if (a.rows == 0) {
        return "there is nothing for it to factor";
    }
    if (a.rows > INT32_MAX || det_row_stride(&a) > INT32_MAX) {
        return "its sizes are 32 bits wide";
    }
    const char *beyond = det_beyond_plain_getrf(call->of);
    return beyond ? beyond : load_library("libcublas.so." TEXT(CUBLAS_VER_MAJOR));
}

static assay_result open_solver(assay_call *call)
{
    if (const char *reason = objection(call)) {
        return give(call, ASSAY_DECLINED, reason);
    }
    const assay_array &a = call->arrays[DET_MATRICES];
    const cudaStream_t stream = static_cast<cudaStream_t>(call->stream);
    solver *s = static_cast<solver *>(call->state = calloc(1, sizeof(solver)));
    if (!s || LOADED(cublasCreate)(&s->handle) != CUBLAS_STATUS_SUCCESS) {
        free(s);
        return give(call, ASSAY_DECLINED, "cuBLAS did not start");
    }
    LOADED(cublasSetStream)(s->handle, stream);
    s->n = a.cols;
    s->batch = a.rows / a.cols;
    call->workspace_bytes = 0;
    const auto take = [&](auto **array, size_t bytes) {
        call->workspace_bytes += bytes;
        return cudaMalloc(array, bytes) == cudaSuccess;
    };
    if (!take(&s->matrices, s->batch * sizeof(void *)) || !take(&s->pivots, a.rows * sizeof(int)) ||
        !take(&s->infos, s->batch * sizeof(int))) {
        close_solver(call);
        return give(call, ASSAY_NO_MEMORY, "no memory for the pivots");
    }
    return ASSAY_DONE;
}

template <class Real, class Getrf>
static assay_result solve_with(assay_call *call, Getrf getrf)
{
    solver *s = static_cast<solver *>(call->state);
    const assay_array *x = call->arrays;
    const assay_array &a = x[DET_MATRICES];
    const cudaStream_t stream = static_cast<cudaStream_t>(call->stream);
    /* `open` has no addresses yet, so this falls to the first call, which is not timed. */
    if (s->input != a.data) {
        s->input = static_cast<char *>(a.data);
        point_at_matrices<<<s->batch / THREADS + 1, THREADS, 0, stream>>>(*s, s->n * a.stride);
    }
    if (getrf(s->handle, s->n, reinterpret_cast<Real **>(s->matrices), det_row_stride(&a),
              s->pivots, s->infos, s->batch) != CUBLAS_STATUS_SUCCESS) {
        return give(call, ASSAY_FAILED, "cuBLAS reported an error");
    }
    multiply_diagonals<<<s->batch / THREADS + 1, THREADS, 0, stream>>>(
        *s, det_row_stride(&a), static_cast<Real *>(x[DET_VALUES].data),
        x[DET_SIGNS].use ? static_cast<Real *>(x[DET_SIGNS].data) : nullptr);
    return ASSAY_DONE;
}

static assay_result solve(assay_call *call)
{
    return call->arrays[DET_MATRICES].type == ASSAY_TYPE_F64
               ? solve_with<double>(call, LOADED(cublasDgetrfBatched))
               : solve_with<float>(call, LOADED(cublasSgetrfBatched));
}

static const assay_variant variants[] = {
    {sizeof(assay_variant), "cublas", "det", ASSAY_ROLE_PEER, ASSAY_MEMORY_CUDA, false, 1e11,
     open_solver, solve, close_solver, nullptr, true},
    {},
};

const assay_module assay_plugin = {sizeof(assay_module), ASSAY_PLUGIN_VERSION, "cublas",
                                   RELEASE_OF(CUBLAS), variants};
