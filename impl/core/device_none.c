/* The device of a build without CUDA. It never opens, so nothing is ever asked of it. */
#include "core/device.h"

bool device_open(assay_context *context)
{
    return context_fail(context, ASSAY_UNAVAILABLE, "built without CUDA");
}

device_entry device_enter(assay_context *context)
{
    (void)context;
    return NOT_ENTERED;
}

void device_leave(assay_context *context, device_entry entry)
{
    (void)context, (void)entry;
}

bool device_is_capturing(const assay_context *context)
{
    (void)context;
    return false;
}

memory_kind device_memory_kind(assay_context *context, const void *address)
{
    (void)context, (void)address;
    return (memory_kind){.gpu = -1};
}

void *device_allocate(size_t bytes)
{
    (void)bytes;
    return NULL;
}

void device_free(assay_context *context, void *data)
{
    (void)context, (void)data;
}

void device_copy(assay_context *context, matrix to, matrix from)
{
    (void)context, (void)to, (void)from;
}

void device_fill(assay_context *context, void *data, int byte, int64_t bytes)
{
    (void)context, (void)data, (void)byte, (void)bytes;
}

void device_wait(assay_context *context)
{
    (void)context;
}

size_t device_free_bytes(assay_context *context)
{
    (void)context;
    return 0;
}

void device_pin(assay_context *context, size_t bytes)
{
    (void)context, (void)bytes;
}

void device_record(assay_context *context, device_event event)
{
    (void)context, (void)event;
}

void device_wait_for(assay_context *context, device_event event)
{
    (void)context, (void)event;
}

void device_follow(assay_context *context, device_event event)
{
    (void)context, (void)event;
}

void device_fork(assay_context *context)
{
    (void)context;
}

void device_close(assay_context *context)
{
    (void)context;
}
