#include "core/device.h"
#include "core/launch.cuh"

#include <utility>

static bool refuse_device(assay_context *context, int number, cudaError_t error)
{
    cudaGetLastError();
    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (error == cudaErrorInsufficientDriver && driver) {
        return context_fail(context, ASSAY_UNAVAILABLE,
                            "the NVIDIA driver is too old: it serves CUDA %d.%d, and this build "
                            "needs %d",
                            driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
    }
    if (error == cudaErrorInvalidDevice) {
        return context_fail(context, ASSAY_UNAVAILABLE, "there is no GPU %d", number);
    }
    return context_fail(context, ASSAY_UNAVAILABLE, "no GPU: %s",
                        driver ? cudaGetErrorString(error) : "the NVIDIA driver is missing");
}

bool device_open(assay_context *context)
{
    gpu found = context->gpu;
    if (found.capability) {
        return true;
    }
    cudaError_t error = found.number < 0 ? cudaGetDevice(&found.number) : cudaSuccess;
    const auto attribute = [&](cudaDeviceAttr name) {
        int value = 0;
        error = error ? error : cudaDeviceGetAttribute(&value, name, found.number);
        return value;
    };
    found.capability = 10 * attribute(cudaDevAttrComputeCapabilityMajor) +
                       attribute(cudaDevAttrComputeCapabilityMinor);
    found.multiprocessors = attribute(cudaDevAttrMultiProcessorCount);
    found.shared_bytes = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    if (error) {
        return refuse_device(context, found.number, error);
    }
#ifdef ASSAY_EMULATE_SM86
    found.capability = 86;
    found.shared_bytes = 99 << 10;
#endif
    context->gpu = found;
    return true;
}

bool device_is_capturing(const assay_context *context)
{
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    if (cudaStreamIsCapturing(stream_of(context), &status)) {
        cudaGetLastError();
    }
    return status != cudaStreamCaptureStatusNone;
}

void *device_allocate(size_t bytes)
{
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaThreadExchangeStreamCaptureMode(&mode);
    void *data = nullptr;
    if (cudaMalloc(&data, bytes)) {
        cudaGetLastError();
        data = nullptr;
    }
    cudaThreadExchangeStreamCaptureMode(&mode);
    return data;
}

void device_free(assay_context *context, void *data)
{
    const device_entry entry = device_enter(context);
    if (entry != NOT_ENTERED) {
        cuda_check(context, cudaDeviceSynchronize());
        cuda_check(context, cudaFree(data));
    }
    device_leave(context, entry);
}

void device_copy(assay_context *context, matrix to, matrix from)
{
    if (failed(context) || matrix_is_empty(from)) {
        return;
    }
    const int64_t bytes = divide_up(from.width, 8);
    if (from.rows == 1 || (from.stride == bytes && to.stride == bytes)) {
        cuda_check(context, cudaMemcpyAsync(to.data, from.data, from.rows * bytes,
                                            cudaMemcpyDefault, stream_of(context)));
    } else {
        cuda_check(context, cudaMemcpy2DAsync(to.data, to.stride, from.data, from.stride, bytes,
                                              from.rows, cudaMemcpyDefault, stream_of(context)));
    }
}

void device_fill(assay_context *context, void *data, int byte, int64_t bytes)
{
    if (!failed(context)) {
        cuda_check(context, cudaMemsetAsync(data, byte, bytes, stream_of(context)));
    }
}

void device_wait(assay_context *context)
{
    if (device_may_wait(context, "a result")) {
        cuda_check(context, cudaStreamSynchronize(stream_of(context)));
    }
}

size_t device_free_bytes(assay_context *context)
{
    size_t free_bytes = 0;
    size_t total = 0;
    cuda_check(context, cudaMemGetInfo(&free_bytes, &total));
    return free_bytes;
}

void device_pin(assay_context *context, size_t bytes)
{
    gpu &own = context->gpu;
    if (own.pinned || failed(context)) {
        return;
    }
    if (cudaMallocHost(&own.pinned, bytes) == cudaSuccess) {
        own.pinned_bytes = bytes;
    } else {
        cudaGetLastError();
        context_fail(context, ASSAY_OUT_OF_MEMORY, "no pinned host memory for %.1f MB of buffers",
                     double(bytes) / 1e6);
    }
}

static cudaEvent_t event_of(assay_context *context, device_event name)
{
    auto event = static_cast<cudaEvent_t>(context->gpu.events[name]);
    if (!event && cuda_check(context, cudaEventCreateWithFlags(&event, cudaEventDisableTiming))) {
        context->gpu.events[name] = event;
    }
    return event;
}

void device_record(assay_context *context, device_event event)
{
    cuda_check(context, cudaEventRecord(event_of(context, event), stream_of(context)));
}

void device_wait_for(assay_context *context, device_event event)
{
    cuda_check(context, cudaEventSynchronize(event_of(context, event)));
}

void device_follow(assay_context *context, device_event event)
{
    cuda_check(context, cudaStreamWaitEvent(stream_of(context), event_of(context, event)));
}

void device_fork(assay_context *context)
{
    cudaStream_t side = nullptr;
    if (!context->gpu.other_stream &&
        cuda_check(context, cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking))) {
        context->gpu.other_stream = side;
    }
    device_switch_stream(context);
    device_join(context);
}

void device_close(assay_context *context)
{
    gpu &own = context->gpu;
    /* Whatever uses the others begins with a fork. */
    if (!own.other_stream && !device_has_forked(context)) {
        return;
    }
    const device_entry entry = device_enter(context);
    for (void *&event : own.events) {
        if (event) {
            cudaEventDestroy(static_cast<cudaEvent_t>(std::exchange(event, nullptr)));
        }
    }
    if (own.other_stream) {
        cudaStreamDestroy(static_cast<cudaStream_t>(std::exchange(own.other_stream, nullptr)));
    }
    cudaFreeHost(std::exchange(own.pinned, nullptr));
    own.pinned_bytes = 0;
    device_leave(context, entry);
}
