#include "core/device.h"
#include "core/launch.cuh"

#include <link.h>
#include <string.h>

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

int device_holding(const void *address)
{
    /* Asking CUDA would start it, which takes up to a second that CPU users should not pay. */
    if (!address || !dl_iterate_phdr(is_driver, nullptr)) {
        return -1;
    }
    cudaPointerAttributes attributes;
    if (cudaPointerGetAttributes(&attributes, address) != cudaSuccess) {
        cudaGetLastError();
        return -1;
    }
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
