/* cuSOLVER has a solver for one tridiagonal matrix, Xstedc, from version 12.2. A batch, or an older
 * version, gets dense matrices, which are filled in inside the time. */
#include "peers/cuda_peer.cuh"
#include "problems/tridiag_eig/eig.h"

#include <cusolverDn.h>

struct solver {
    cusolverDnHandle_t handle;
    cusolverDnParams_t parameters;
    bool is_tridiagonal; /* Xstedc does the work */
    void *copy;          /* the input that it overwrites: the off-diagonal, or the dense matrices */
    void *work, *host_work;
    size_t work_bytes, host_bytes;
    int64_t part;           /* matrices in one call */
    cusolverEigMode_t mode; /* with vectors, the dense matrices are the output */
};

template <class Real>
static __global__ void fill_lower_triangle(Real *dense, const void *d, const void *e, int64_t n,
                                           int64_t entries)
{
    const int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < entries) {
        dense[i * n + i % n] = static_cast<const Real *>(d)[i];
        if (i % n + 1 < n) {
            dense[i * n + i % n + 1] = static_cast<const Real *>(e)[i];
        }
    }
}

static size_t dense_bytes(const assay_array &d)
{
    return d.rows * d.cols * d.stride;
}

static cudaDataType type_of(const assay_array &d)
{
    return d.type == ASSAY_TYPE_F64 ? CUDA_R_64F : CUDA_R_32F;
}

#if CUSOLVER_VERSION >= 12200
static bool has_stedc()
{
    return LOADED(cusolverDnXstedc);
}

/* Without outputs, it only sizes the workspace. */
static cusolverStatus_t stedc(solver *s, const assay_array &d, void *values, void *vectors,
                              int *info)
{
    const cudaDataType type = type_of(d);
    const cusolverEigComp_t wanted =
        s->mode == CUSOLVER_EIG_MODE_VECTOR ? CUSOLVER_EIG_COMP_I : CUSOLVER_EIG_COMP_N;
    return values
               ? LOADED(cusolverDnXstedc)(s->handle, s->parameters, wanted, d.cols, type, values,
                                          s->copy, type, vectors, d.cols, type, s->work,
                                          s->work_bytes, s->host_work, s->host_bytes, info)
               : LOADED(cusolverDnXstedc_bufferSize)(s->handle, s->parameters, wanted, d.cols, type,
                                                     values, s->copy, type, vectors, d.cols, type,
                                                     &s->work_bytes, &s->host_bytes);
}
#else
static bool has_stedc()
{
    return false;
}

static cusolverStatus_t stedc(solver *, const assay_array &, void *, void *, int *)
{
    return CUSOLVER_STATUS_NOT_SUPPORTED;
}
#endif

static void close_solver(assay_call *call)
{
    solver *s = static_cast<solver *>(call->state);
    LOADED(cusolverDnDestroyParams)(s->parameters);
    LOADED(cusolverDnDestroy)(s->handle);
    cudaFree(s->copy);
    cudaFree(s->work);
    free(s->host_work);
    free(s);
}

static const char *objection(const assay_call *call)
{
    const assay_array &d = call->arrays[EIG_DIAGONAL];
    if (d.rows == 0 || d.cols == 0 || call->arrays[EIG_VALUES].cols != d.cols) {
        return "it is compared on all the eigenvalues of a matrix that has any";
    }
    if (assay_case_value(call->of, "vectors").integer == VECTORS_FIRST) {
        return "it has no way to give first components alone";
    }
    if (double(d.rows) * d.cols * d.cols > INT32_MAX / 2) {
        return "its workspace, of n by n for each matrix, would be too large";
    }
    if (call->of->family && strcmp(call->of->family->name, "not-finite") == 0) {
        return "it does not report a NaN or an infinity";
    }
    return load_library("libcusolver.so." TEXT(CUSOLVER_VER_MAJOR));
}

static cusolverStatus_t size_workspace(solver *s, const assay_array &d)
{
    const cudaDataType type = type_of(d);
    if (s->is_tridiagonal) {
        return stedc(s, d, nullptr, nullptr, nullptr);
    }
    return d.rows == 1
               ? LOADED(cusolverDnXsyevd_bufferSize)(
                     s->handle, s->parameters, s->mode, CUBLAS_FILL_MODE_LOWER, d.cols, type,
                     nullptr, d.cols, type, nullptr, type, &s->work_bytes, &s->host_bytes)
               : LOADED(cusolverDnXsyevBatched_bufferSize)(
                     s->handle, s->parameters, s->mode, CUBLAS_FILL_MODE_LOWER, d.cols, type,
                     nullptr, d.cols, type, nullptr, type, &s->work_bytes, &s->host_bytes, s->part);
}

/* A large batch may be refused only when it is solved, and wants over 100 KB of workspace for each
 * matrix. So it goes in parts, which are halved until cuSOLVER and the memory allow them. */
static bool take_workspace(solver *s, const assay_array &d)
{
    constexpr int64_t LARGEST_PART = 16384;
    for (s->part = min(d.rows, LARGEST_PART);
         size_workspace(s, d) || cudaMalloc(&s->work, s->work_bytes); s->part = (s->part + 1) / 2) {
        cudaGetLastError();
        if (s->part == 1) {
            return false;
        }
    }
    s->host_work = malloc(s->host_bytes + 1);
    return s->host_work;
}

static assay_result open_solver(assay_call *call)
{
    if (const char *reason = objection(call)) {
        return give(call, ASSAY_DECLINED, reason);
    }
    const assay_array &d = call->arrays[EIG_DIAGONAL];
    solver *s = static_cast<solver *>(call->state = calloc(1, sizeof(solver)));
    if (!s || LOADED(cusolverDnCreate)(&s->handle) != CUSOLVER_STATUS_SUCCESS) {
        free(s);
        return give(call, ASSAY_DECLINED, "cuSOLVER did not start");
    }
    LOADED(cusolverDnSetStream)(s->handle, static_cast<cudaStream_t>(call->stream));
    LOADED(cusolverDnCreateParams)(&s->parameters);
    const bool has_vectors = call->arrays[EIG_VECTORS].use;
    s->mode = has_vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
    s->is_tridiagonal = d.rows == 1 && has_stedc();
    const size_t copy_bytes = s->is_tridiagonal ? d.stride : has_vectors ? 0 : dense_bytes(d);
    if (copy_bytes && cudaMalloc(&s->copy, copy_bytes)) {
        close_solver(call);
        return give(call, ASSAY_NO_MEMORY, "no memory for a copy of the matrices");
    }
    if (!take_workspace(s, d)) {
        close_solver(call);
        return give(call, ASSAY_DECLINED,
                    "cuSOLVER refuses even one such matrix, or its workspace does not fit");
    }
    call->workspace_bytes = copy_bytes + s->work_bytes + s->host_bytes;
    return ASSAY_DONE;
}

static cusolverStatus_t solve_tridiagonal(assay_call *call)
{
    solver *s = static_cast<solver *>(call->state);
    const assay_array *x = call->arrays;
    const assay_array &d = x[EIG_DIAGONAL];
    const cudaStream_t stream = static_cast<cudaStream_t>(call->stream);
    cudaMemcpyAsync(x[EIG_VALUES].data, d.data, d.stride, cudaMemcpyDeviceToDevice, stream);
    cudaMemcpyAsync(s->copy, x[EIG_OFF_DIAGONAL].data, d.stride - d.bits / 8,
                    cudaMemcpyDeviceToDevice, stream);
    return stedc(s, d, x[EIG_VALUES].data, x[EIG_VECTORS].data,
                 static_cast<int *>(x[EIG_STATUSES].data));
}

static cusolverStatus_t solve_dense(assay_call *call)
{
    constexpr int THREADS = 256;
    const solver *s = static_cast<solver *>(call->state);
    const assay_array &d = call->arrays[EIG_DIAGONAL];
    const void *e = call->arrays[EIG_OFF_DIAGONAL].data;
    void *values = call->arrays[EIG_VALUES].data;
    int *info = static_cast<int *>(call->arrays[EIG_STATUSES].data);
    const cudaStream_t stream = static_cast<cudaStream_t>(call->stream);
    const cudaDataType type = type_of(d);
    void *dense = s->copy ? s->copy : call->arrays[EIG_VECTORS].data;
    const int64_t entries = d.rows * d.cols;
    const unsigned blocks = entries / THREADS + 1;
    cudaMemsetAsync(dense, 0, dense_bytes(d), stream);
    if (d.type == ASSAY_TYPE_F64) {
        fill_lower_triangle<<<blocks, THREADS, 0, stream>>>(static_cast<double *>(dense), d.data, e,
                                                            d.cols, entries);
    } else {
        fill_lower_triangle<<<blocks, THREADS, 0, stream>>>(static_cast<float *>(dense), d.data, e,
                                                            d.cols, entries);
    }
    cusolverStatus_t status = CUSOLVER_STATUS_SUCCESS;
    if (d.rows == 1) {
        status = LOADED(cusolverDnXsyevd)(s->handle, s->parameters, s->mode, CUBLAS_FILL_MODE_LOWER,
                                          d.cols, type, dense, d.cols, type, values, type, s->work,
                                          s->work_bytes, s->host_work, s->host_bytes, info);
    }
    for (int64_t first = 0; d.rows > 1 && first < d.rows && !status; first += s->part) {
        status = LOADED(cusolverDnXsyevBatched)(
            s->handle, s->parameters, s->mode, CUBLAS_FILL_MODE_LOWER, d.cols, type,
            static_cast<char *>(dense) + first * d.cols * d.stride, d.cols, type,
            static_cast<char *>(values) + first * d.stride, type, s->work, s->work_bytes,
            s->host_work, s->host_bytes, info + first, min(s->part, d.rows - first));
    }
    return status;
}

/* cuSOLVER's `info` is 0 for success, as a status is. The problem's `beyond_peers` reads any
 * other, outside the time. */
static assay_result solve(assay_call *call)
{
    const bool is_tridiagonal = static_cast<solver *>(call->state)->is_tridiagonal;
    return (is_tridiagonal ? solve_tridiagonal : solve_dense)(call) == CUSOLVER_STATUS_SUCCESS
               ? ASSAY_DONE
               : give(call, ASSAY_FAILED, "cuSOLVER reported an error");
}

static const assay_variant variants[] = {
    {.size = sizeof(assay_variant),
     .name = "cusolver",
     .problem = "tridiag-eig",
     .role = ASSAY_ROLE_PEER,
     .memory = ASSAY_MEMORY_CUDA,
     .nominal_rate = 1.4e8,
     .open = open_solver,
     .run = solve,
     .close = close_solver,
     .extensions = "vectors"},
    {},
};

const assay_module assay_plugin = {sizeof(assay_module), ASSAY_PLUGIN_VERSION, "cusolver",
                                   RELEASE_OF(CUSOLVER), variants};
