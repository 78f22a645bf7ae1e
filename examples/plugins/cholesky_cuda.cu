/* The variant `tiled` of cholesky.c, on the GPU.
 *
 *     assay tune cholesky n=8:64:x2 batch=4096 variant=tiled-cuda --trials 40 --out tuned \
 *         --plugin cholesky.c --plugin cholesky_cuda.cu
 *
 * A block holds a few matrices in shared memory, and gives each a team of threads. The factor is
 * made TILE columns at a time, and a thread keeps those entries of one row in registers.
 */
#include <assay/plugin.h>

#include <stdio.h>

#ifndef TILE
#define TILE 2
#endif

/* What a block may have on every GPU since Ampere. */
enum { MAX_THREADS = 1024, MAX_SHARED_BYTES = 99 << 10 };

struct shared_matrix {
    double *entries;
    int n, pitch;

    __device__ double &operator()(int i, int j) const
    {
        return entries[i * pitch + j];
    }
};

/* Subtracts from the TILE columns that begin at j what the columns before them contribute. */
static __device__ void update_panel(shared_matrix m, int j)
{
    for (int i = j + threadIdx.x; i < m.n; i += blockDim.x) {
        double sums[TILE] = {};
        for (int k = 0; k < j; k++) {
            const double left = m(i, k);
#pragma unroll
            for (int c = 0; c < TILE; c++) {
                sums[c] += left * m(min(j + c, m.n - 1), k);
            }
        }
#pragma unroll
        for (int c = 0; c < TILE; c++) {
            if (j + c <= i) {
                m(i, j + c) -= sums[c];
            }
        }
    }
    __syncthreads();
}

/* Finishes column j, which has had the updates of the columns before `first`. Every thread works
 * out the pivot for itself, so the diagonal changes only after all have read it. */
static __device__ void finish_column(shared_matrix m, int first, int j)
{
    const auto updated = [&](int i) {
        double sum = m(i, j);
        for (int k = first; k < j; k++) {
            sum -= m(i, k) * m(j, k);
        }
        return sum;
    };
    const double pivot = updated(j);
    const double scale = rsqrt(pivot);
    for (int i = j + 1 + threadIdx.x; i < m.n; i += blockDim.x) {
        m(i, j) = updated(i) * scale;
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        m(j, j) = pivot * scale;
    }
}

/* Teams past the end of the batch repeat its last matrix, so that they reach every barrier. */
static __global__ void __launch_bounds__(MAX_THREADS)
    factor(double *l, const double *a, int64_t batch, int n, int pitch)
{
    extern __shared__ double storage[];
    const shared_matrix m = {storage + threadIdx.y * n * pitch, n, pitch};
    const int64_t b = int64_t(blockIdx.x) * blockDim.y + threadIdx.y;
    for (int e = threadIdx.x; e < n * n; e += blockDim.x) {
        m(e / n, e % n) = e % n <= e / n ? a[min(b, batch - 1) * n * n + e] : 0;
    }
    __syncthreads();
    for (int j = 0; j < n; j += TILE) {
        update_panel(m, j);
        for (int c = j; c < min(j + TILE, n); c++) {
            finish_column(m, j, c);
        }
    }
    __syncthreads();
    for (int e = threadIdx.x; e < n * n && b < batch; e += blockDim.x) {
        l[b * n * n + e] = m(e / n, e % n);
    }
}

struct launch_shape {
    dim3 block;
    int n, pitch;
    size_t shared_bytes;
};

static launch_shape shape_of(const assay_call *call)
{
    const dim3 block(unsigned(assay_call_param(call, "team").integer),
                     unsigned(assay_call_param(call, "matrices").integer));
    const int n = int(assay_case_value(call->of, "n").integer);
    const int pitch = n + int(assay_call_param(call, "pad").integer);
    return {block, n, pitch, sizeof(double) * block.y * size_t(n * pitch)};
}

static const char *declines(const assay_call *call)
{
    const launch_shape shape = shape_of(call);
    return shape.block.x * shape.block.y > MAX_THREADS ? "a block has too many threads"
           : shape.shared_bytes > MAX_SHARED_BYTES     ? "the matrices do not fit in shared memory"
                                                       : nullptr;
}

static assay_result result_of(assay_call *call, cudaError_t error)
{
    if (error) {
        snprintf(call->note, sizeof call->note, "%s", cudaGetErrorString(error));
    }
    return error ? ASSAY_FAILED : ASSAY_DONE;
}

static assay_result allow_shared_memory(assay_call *call)
{
    return result_of(call, cudaFuncSetAttribute(factor, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                                MAX_SHARED_BYTES));
}

static assay_result launch(assay_call *call)
{
    const launch_shape shape = shape_of(call);
    const assay_array *a = assay_call_array(call, "A");
    const unsigned blocks = unsigned((a->shape[0] + shape.block.y - 1) / shape.block.y);
    factor<<<blocks, shape.block, shape.shared_bytes, static_cast<cudaStream_t>(call->stream)>>>(
        static_cast<double *>(assay_call_array(call, "L")->data),
        static_cast<const double *>(a->data), a->shape[0], shape.n, shape.pitch);
    return result_of(call, cudaGetLastError());
}

static const assay_param params[] = {
    {.size = sizeof(assay_param), .name = "tile", .values = "1:8:x2", ASSAY_MACRO(TILE)},
    {.size = sizeof(assay_param), .name = "team", .values = "4:128:x2", .preset = "32"},
    {.size = sizeof(assay_param), .name = "matrices", .values = "1:16:x2"},
    {.size = sizeof(assay_param), .name = "pad", .values = "0,1"},
    {},
};

static const assay_variant variants[] = {
    {.size = sizeof(assay_variant),
     .name = "tiled-cuda",
     .problem = "cholesky",
     .memory = ASSAY_MEMORY_CUDA,
     .open = allow_shared_memory,
     .run = launch,
     .params = params,
     .declines = declines},
    {},
};

const assay_module assay_plugin = {
    .size = sizeof(assay_module),
    .version = ASSAY_PLUGIN_VERSION,
    .name = "cholesky-cuda",
    .release = "1.0",
    .variants = variants,
};
