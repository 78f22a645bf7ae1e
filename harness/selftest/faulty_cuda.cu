/* Wrong GPU kernels for the problem in faulty.c. */
#include <assay/plugin.h>

#include <cuda_runtime.h>

static __global__ void scale(double *y, const double *x, int64_t n, double factor, int naps)
{
    for (int i = 0; i < naps; i++) {
        __nanosleep(1000000);
    }
    for (int64_t i = threadIdx.x; i < n; i += blockDim.x) {
        y[i] = factor * x[i];
    }
}

static assay_result launch(assay_call *call, double *y, int64_t extra, int threads, int naps,
                           void *stream)
{
    scale<<<1, threads, 0, static_cast<cudaStream_t>(stream)>>>(
        y, static_cast<const double *>(call->arrays[0].data), call->arrays[0].cols + extra,
        assay_case_value(call->of, "factor").real, naps);
    return ASSAY_DONE;
}

static double *y_of(const assay_call *call)
{
    return static_cast<double *>(call->arrays[1].data);
}

static assay_result gpu_right(assay_call *call)
{
    return launch(call, y_of(call), 0, 32, 0, call->stream);
}

static assay_result gpu_overruns(assay_call *call)
{
    return launch(call, y_of(call), 1, 32, 0, call->stream);
}

static assay_result gpu_never_starts(assay_call *call)
{
    return launch(call, y_of(call), 0, 4096, 0, call->stream);
}

static assay_result gpu_crashes(assay_call *call)
{
    return launch(call, nullptr, 0, 32, 0, call->stream);
}

/* Right, but slow, and on a stream that the events do not see. */
static assay_result gpu_hides(assay_call *call)
{
    static cudaStream_t other;
    if (!other) {
        cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    }
    return launch(call, y_of(call), 0, 32, 20, other);
}

static assay_result gpu_rarely_idle(assay_call *call)
{
    static int calls;
    return ++calls % 1000 ? gpu_right(call) : ASSAY_DONE;
}

/* Behind a gate, this would wait for a kernel that waits for it. */
static assay_result gpu_waits(assay_call *call)
{
    gpu_right(call);
    return cudaDeviceSynchronize() ? ASSAY_FAILED : ASSAY_DONE;
}

/* It asks for its input to stay in L2, and fails if that request has outlasted the last call. */
static assay_result gpu_persists(assay_call *call)
{
    const auto stream = static_cast<cudaStream_t>(call->stream);
    cudaStreamAttrValue value = {};
    cudaStreamGetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value);
    if (value.accessPolicyWindow.num_bytes > 0) {
        return ASSAY_FAILED;
    }
    value.accessPolicyWindow = {call->arrays[0].data, size_t(call->arrays[0].stride), 1,
                                cudaAccessPropertyPersisting, cudaAccessPropertyStreaming};
    cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value);
    cudaGetLastError();
    return gpu_right(call);
}

/* Each of these runs before the honest kernel, and leaves the answer right. */
enum hidden_fault { NAP_IF_NEW, READ_PAST, READ_GARBAGE, RACE, DIVERGE };

static __device__ double last_seen;
__device__ double sink;

template <hidden_fault WHICH>
static __global__ void misbehave(const double *x, int64_t n, const double *scratch)
{
    __shared__ volatile double shared;
    if (WHICH == NAP_IF_NEW && threadIdx.x == 0 && last_seen != *x) {
        for (int i = 0; i < 20; i++) {
            __nanosleep(1000000);
        }
        last_seen = *x;
    } else if (WHICH == READ_PAST) {
        sink = x[n];
    } else if (WHICH == READ_GARBAGE) {
        sink = *scratch;
    } else if (WHICH == RACE && threadIdx.x == 0) {
        shared = *x;
    } else if (WHICH == RACE) {
        sink = shared;
    } else if (WHICH == DIVERGE && threadIdx.x < 17) {
        __syncwarp(0xFFFF); /* one of the lanes is not in the mask */
    }
}

template <hidden_fault WHICH>
static assay_result misbehaves(assay_call *call)
{
    static double *scratch;
    if (!scratch && cudaMalloc(&scratch, sizeof *scratch)) {
        return ASSAY_NO_MEMORY;
    }
    misbehave<WHICH><<<1, 64, 0, static_cast<cudaStream_t>(call->stream)>>>(
        static_cast<const double *>(call->arrays[0].data), call->arrays[0].cols, scratch);
    return gpu_right(call);
}

static constexpr auto gpu_remembers = misbehaves<NAP_IF_NEW>;
static constexpr auto gpu_reads_past = misbehaves<READ_PAST>;
static constexpr auto gpu_reads_garbage = misbehaves<READ_GARBAGE>;
static constexpr auto gpu_races = misbehaves<RACE>;
static constexpr auto gpu_diverges = misbehaves<DIVERGE>;

#define VARIANT(function)                                                                          \
    {                                                                                              \
        .size = sizeof(assay_variant), .name = #function, .problem = "scale",                      \
        .memory = ASSAY_MEMORY_CUDA, .run = function                                               \
    }

static const assay_variant variants[] = {
    VARIANT(gpu_crashes),       VARIANT(gpu_right),
    VARIANT(gpu_overruns),      VARIANT(gpu_never_starts),
    VARIANT(gpu_hides),         VARIANT(gpu_rarely_idle),
    VARIANT(gpu_waits),         VARIANT(gpu_persists),
    VARIANT(gpu_remembers),     VARIANT(gpu_reads_past),
    VARIANT(gpu_reads_garbage), VARIANT(gpu_races),
    VARIANT(gpu_diverges),      {},
};

const assay_module assay_plugin = {sizeof(assay_module), ASSAY_PLUGIN_VERSION, "faulty-cuda", "1",
                                   variants};
