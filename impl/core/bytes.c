#include "core/bytes.h"

#include "core/device.h"

#include <stdlib.h>
#include <string.h>

/* CUDA may read even pageable memory long after a copy was queued, so what it reads is a copy that
 * stays until both streams have been waited for. */
static void send_to_device(assay_context *context, void *to, const void *from, size_t bytes)
{
    if (!context->send_buffer.data) {
        context->send_buffer.data = malloc(SEND_BUFFER_BYTES);
    }
    const bool fits =
        context->send_buffer.data && context->send_buffer.used + bytes <= SEND_BUFFER_BYTES;
    if (fits) {
        from = memcpy(context->send_buffer.data + context->send_buffer.used, from, bytes);
        context->send_buffer.used += bytes;
    }
    device_copy(context, as_row(to, (int64_t)bytes), as_row(from, (int64_t)bytes));
    if (!fits) {
        if (device_has_forked(context)) {
            device_join(context);
        }
        device_wait(context);
        context->send_buffer.used = 0;
    }
}

void send_bytes(assay_context *context, place where, void *to, const void *from, int64_t bytes)
{
    if (failed(context)) {
        return;
    }
    if (where == ON_DEVICE) {
        send_to_device(context, to, from, (size_t)bytes);
    } else {
        memcpy(to, from, (size_t)bytes);
    }
}

void fetch_bytes(assay_context *context, place where, void *to, const void *from, int64_t bytes)
{
    if (where == ON_HOST) {
        send_bytes(context, where, to, from, bytes);
    } else if (device_may_wait(context, "a result")) {
        device_copy(context, as_row(to, bytes), as_row(from, bytes));
        device_wait(context);
    }
}

void fill_bytes(assay_context *context, place where, void *to, int byte, int64_t bytes)
{
    if (where == ON_DEVICE) {
        device_fill(context, to, byte, bytes);
    } else if (!failed(context)) {
        memset(to, byte, (size_t)bytes);
    }
}
