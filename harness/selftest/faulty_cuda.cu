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

#define VARIANT(function)                                                                          \
    {                                                                                              \
        .size = sizeof(assay_variant), .name = #function, .problem = "scale",                      \
        .memory = ASSAY_MEMORY_CUDA, .run = function                                               \
    }

static const assay_variant variants[] = {
    VARIANT(gpu_crashes),      VARIANT(gpu_right), VARIANT(gpu_overruns),
    VARIANT(gpu_never_starts), VARIANT(gpu_hides), {},
};

const assay_module assay_plugin = {sizeof(assay_module), ASSAY_PLUGIN_VERSION, "faulty-cuda", "1",
                                   variants};
