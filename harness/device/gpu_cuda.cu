#include "device/gpu.h"
#include "device/gpu_choice.h"

#include <cuda_runtime.h>

enum { THREADS = 256, MAX_BLOCKS = 4096 };

static struct {
    bool tried;
    char obstacle[128];
    cudaError_t error;
    cudaStream_t stream;
    cudaEvent_t start, stop;
    int *differs;
    uint4 *zeros; /* twice the size of L2 */
    size_t zero_bytes;
    char *staging;
} gpu;

static bool note(cudaError_t error)
{
    gpu.error = gpu.error ? gpu.error : error;
    return !gpu.error;
}

static __global__ void compare(const uint4 *a, const uint4 *b, size_t count, int *differs)
{
    for (size_t i = size_t(blockIdx.x) * THREADS + threadIdx.x; i < count;
         i += gridDim.x * THREADS) {
        const uint4 x = a[i];
        const uint4 y = b[i];
        if (x.x != y.x || x.y != y.y || x.z != y.z || x.w != y.w) {
            *differs = 1;
        }
    }
}

static void queue_comparison(const void *a, const void *b, size_t bytes)
{
    const size_t count = bytes / sizeof(uint4);
    const unsigned blocks = count < MAX_BLOCKS * THREADS ? count / THREADS + 1 : size_t(MAX_BLOCKS);
    compare<<<blocks, THREADS, 0, gpu.stream>>>(static_cast<const uint4 *>(a),
                                                static_cast<const uint4 *>(b), count, gpu.differs);
    note(cudaGetLastError());
}

static gpu_fault fault_of(cudaError_t error)
{
    switch (error) {
    case cudaErrorNoDevice:
    case cudaErrorStubLibrary:
        return GPU_ABSENT;
    case cudaErrorInsufficientDriver:
    case cudaErrorCallRequiresNewerDriver:
        return GPU_OLD_FOR_RUNTIME;
    case cudaErrorUnsupportedPtxVersion:
        return GPU_OLD_FOR_PTX;
    default:
        return GPU_OTHER_ERROR;
    }
}

static gpu_refusal refusal_of(cudaError_t error)
{
    int major = 0;
    int minor = 0;
    int driver = 0;
    cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0);
    cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, 0);
    cudaDriverGetVersion(&driver);
    return {fault_of(error), cudaGetErrorString(error), 10 * major + minor, driver, CUDART_VERSION};
}

/* The flush is a kernel, so it shows whether this GPU and its driver can run ours. */
const char *gpu_open(void)
{
    int cache_bytes = 0;
    if (!gpu.tried && note(cudaDeviceGetAttribute(&cache_bytes, cudaDevAttrL2CacheSize, 0))) {
        gpu.zero_bytes = 2 * size_t(cache_bytes);
        note(cudaStreamCreate(&gpu.stream));
        note(cudaEventCreate(&gpu.start));
        note(cudaEventCreate(&gpu.stop));
        note(cudaMalloc(&gpu.differs, sizeof *gpu.differs));
        note(cudaMalloc(&gpu.zeros, gpu.zero_bytes));
        note(cudaMallocHost(&gpu.staging, 2 * size_t(GPU_STAGING_BYTES)));
        note(cudaMemset(gpu.zeros, 0, gpu.zero_bytes));
        gpu_flush_cache();
        gpu_wait();
    }
    if (!gpu.tried && gpu.error) {
        gpu_explain(gpu.obstacle, sizeof gpu.obstacle, refusal_of(gpu.error));
    }
    gpu.tried = true;
    return *gpu.obstacle ? gpu.obstacle : nullptr;
}

void *gpu_stream(void)
{
    return gpu.stream;
}

void *gpu_allocate(size_t bytes)
{
    void *data = nullptr;
    if (cudaMalloc(&data, bytes) != cudaSuccess) {
        cudaGetLastError();
        return nullptr;
    }
    return data;
}

void gpu_free(void *data)
{
    note(cudaFree(data));
}

void gpu_copy(void *to, const void *from, size_t bytes)
{
    note(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, gpu.stream));
}

void *gpu_staging(int buffer)
{
    return gpu.staging + buffer * size_t(GPU_STAGING_BYTES);
}

bool gpu_equal(const void *a, const void *b, size_t bytes)
{
    int differs = 1;
    note(cudaMemsetAsync(gpu.differs, 0, sizeof differs, gpu.stream));
    queue_comparison(a, b, bytes);
    gpu_copy(&differs, gpu.differs, sizeof differs);
    note(cudaStreamSynchronize(gpu.stream));
    return !differs;
}

/* Reading leaves L2 clean, so the timed work does not pay for writing anything back. */
void gpu_flush_cache(void)
{
    queue_comparison(gpu.zeros, gpu.zeros + gpu.zero_bytes / sizeof(uint4) / 2, gpu.zero_bytes / 2);
}

/* A GPU without persisting L2, such as a MIG instance, refuses these. */
void gpu_reset_persistence(void)
{
    const cudaStreamAttrValue no_window = {};
    cudaStreamSetAttribute(gpu.stream, cudaStreamAttributeAccessPolicyWindow, &no_window);
    cudaCtxResetPersistingL2Cache();
    cudaGetLastError();
}

const char *gpu_wait(void)
{
    return note(cudaDeviceSynchronize()) ? nullptr : cudaGetErrorString(gpu.error);
}

/* These are in the runtime, but their header is a package of its own. */
extern "C" cudaError_t cudaProfilerStart(void);
extern "C" cudaError_t cudaProfilerStop(void);

void gpu_switch_profiler(bool on)
{
    gpu_wait();
    note(on ? cudaProfilerStart() : cudaProfilerStop());
}

void gpu_mark_start(void)
{
    note(cudaEventRecord(gpu.start, gpu.stream));
}

void gpu_mark_stop(void)
{
    note(cudaEventRecord(gpu.stop, gpu.stream));
}

double gpu_marked_seconds(void)
{
    float milliseconds = 0;
    note(cudaEventElapsedTime(&milliseconds, gpu.start, gpu.stop));
    return milliseconds / 1e3;
}
