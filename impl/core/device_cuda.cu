#include "core/device.h"
#include "core/launch.cuh"

#include <link.h>
#include <string.h>
#include <utility>

bool device_open(assay_context *context)
{
    gpu found = context->gpu;
    if (found.capability) {
        return true;
    }
    int major = 0;
    int minor = 0;
    cudaError_t error = found.number < 0 ? cudaGetDevice(&found.number) : cudaSuccess;
    if (!error) {
        error = cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, found.number);
    }
    if (error) {
        cudaGetLastError();
        const bool no_driver = error == cudaErrorInsufficientDriver;
        return context_fail(context, ASSAY_UNAVAILABLE, "no GPU: %s",
                            no_driver ? "the NVIDIA driver is missing or too old"
                                      : cudaGetErrorString(error));
    }
    cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, found.number);
    cudaDeviceGetAttribute(&found.multiprocessors, cudaDevAttrMultiProcessorCount, found.number);
    found.capability = 10 * major + minor;
    context->gpu = found;
    return true;
}

int device_switch(int number)
{
    int previous = number;
    cudaGetDevice(&previous);
    if (previous != number) {
        cudaSetDevice(number);
    }
    return previous;
}

static int is_driver(dl_phdr_info *library, size_t, void *)
{
    return strstr(library->dlpi_name, "libcuda.so") != nullptr;
}

static cudaPointerAttributes attributes_of(const void *address)
{
    cudaPointerAttributes attributes;
    if (cudaPointerGetAttributes(&attributes, address) != cudaSuccess) {
        cudaGetLastError();
        return {.type = cudaMemoryTypeUnregistered};
    }
    return attributes;
}

bool device_driver_is_loaded(void)
{
    return dl_iterate_phdr(is_driver, nullptr);
}

int device_holding(const void *address)
{
    const cudaPointerAttributes attributes = attributes_of(address);
    const cudaMemoryType type = attributes.type;
    return type == cudaMemoryTypeDevice || type == cudaMemoryTypeManaged ? attributes.device : -1;
}

void *device_allocate(size_t bytes)
{
    void *data = nullptr;
    if (cudaMalloc(&data, bytes) != cudaSuccess) {
        cudaGetLastError();
        return nullptr;
    }
    return data;
}

void device_free(assay_context *context, void *data)
{
    const int previous = device_switch(context->gpu.number);
    cuda_check(context, cudaDeviceSynchronize());
    cuda_check(context, cudaFree(data));
    device_switch(previous);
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
    cuda_check(context, cudaStreamSynchronize(stream_of(context)));
}

size_t device_free_bytes(assay_context *context)
{
    size_t free_bytes = 0;
    size_t total = 0;
    cuda_check(context, cudaMemGetInfo(&free_bytes, &total));
    return free_bytes;
}

bool device_pinned(const void *address)
{
    return attributes_of(address).type == cudaMemoryTypeHost;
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
    if (!own.other_stream && !own.events[EVENT_FORK_OR_JOIN]) {
        return;
    }
    const int previous = device_switch(own.number);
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
    device_switch(previous);
}
