/* What the library asks of the driver itself. The runtime's versions of these calls would create a
 * context on the thread's default GPU, which costs time and memory there even if nobody uses it. */
#include "core/device.h"

#include <cuda.h>
#include <dlfcn.h>

/* The header renames some functions to their current versions, so the name is expanded first. */
#define SYMBOL(function) #function
#define DRIVER(context, slot, function)                                                            \
    reinterpret_cast<decltype(&function)>(driver_function(context, slot, SYMBOL(function)))

static void *driver_function(assay_context *context, driver_call slot, const char *name)
{
    void *&function = context->driver_calls[slot];
    if (!function) {
        function = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), name);
    }
    return function;
}

/* A driver that nobody has started reports an error, and knows of no memory. */
memory_kind device_memory_kind(assay_context *context, const void *address)
{
    unsigned type = 0;
    unsigned managed = 0;
    int number = -1;
    CUpointer_attribute names[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                   CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                   CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    void *values[] = {&type, &managed, &number};
    if (DRIVER(context, DRIVER_POINTER_ATTRIBUTES, cuPointerGetAttributes)(3, names, values,
                                                                           CUdeviceptr(address))) {
        return {.gpu = -1};
    }
    const bool on_device = managed || type == CU_MEMORYTYPE_DEVICE;
    return {on_device ? number : -1, !on_device && type == CU_MEMORYTYPE_HOST};
}

/* Like the runtime, this keeps the GPU's primary context for the life of the process. */
static CUresult find_primary_context(assay_context *context)
{
    CUdevice device = 0;
    const CUresult error =
        DRIVER(context, DRIVER_DEVICE_GET, cuDeviceGet)(&device, context->gpu.number);
    return error ? error
                 : DRIVER(context, DRIVER_RETAIN, cuDevicePrimaryCtxRetain)(
                       reinterpret_cast<CUcontext *>(&context->gpu.primary_context), device);
}

device_entry device_enter(assay_context *context)
{
    CUdevice current = -1;
    if (!DRIVER(context, DRIVER_CURRENT_DEVICE, cuCtxGetDevice)(&current) &&
        current == context->gpu.number) {
        return WAS_CURRENT;
    }
    CUresult error = context->gpu.primary_context ? CUDA_SUCCESS : find_primary_context(context);
    if (!error) {
        error = DRIVER(context, DRIVER_PUSH,
                       cuCtxPushCurrent)(static_cast<CUcontext>(context->gpu.primary_context));
    }
    if (!error) {
        return MADE_CURRENT;
    }
    const char *cause = "";
    DRIVER(context, DRIVER_ERROR_STRING, cuGetErrorString)(error, &cause);
    context_fail(context, ASSAY_UNAVAILABLE, "GPU %d cannot be used: %s", context->gpu.number,
                 cause);
    return NOT_ENTERED;
}

void device_leave(assay_context *context, device_entry entry)
{
    CUcontext left = nullptr;
    if (entry == MADE_CURRENT && DRIVER(context, DRIVER_POP, cuCtxPopCurrent)(&left)) {
        context_fail(context, ASSAY_DEVICE_ERROR, "CUDA: the thread's own GPU was not restored");
    }
}
