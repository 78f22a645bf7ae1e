#include "core/context.h"

#include "core/device.h"
#include "core/threads.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const char *assay_version(void)
{
    return ASSAY_VERSION;
}

assay_context *assay_context_create(void)
{
    assay_context *context = calloc(1, sizeof *context);
    if (context) {
        context->gpu.number = -1;
    }
    return context;
}

static void release_gpu(assay_context *context)
{
    workspace_free(context, ON_DEVICE);
    workspace_free_retired(context);
    device_close(context);
}

void assay_context_destroy(assay_context *context)
{
    if (!context) {
        return;
    }
    for (int i = 0; i < context->thread_contexts; i++) {
        assay_context_destroy(context->of_threads[i]);
    }
    workspace_free(context, ON_HOST);
    release_gpu(context);
    free(context->send_buffer.data);
    free(context->of_threads);
    free(context->gf256);
    free(context);
}

const char *assay_context_message(const assay_context *context)
{
    return context->message;
}

assay_status assay_context_set_device(assay_context *context, int device)
{
    context_begin(context);
    if (device < 0) {
        context_fail(context, ASSAY_BAD_ARGUMENT, "%d is not a device number", device);
    } else if (device != context->gpu.number) {
        release_gpu(context);
        const gpu previous = context->gpu;
        context->gpu = (gpu){.number = device};
        if (!device_open(context)) {
            context->gpu = previous;
        }
    }
    return context->status;
}

assay_status assay_context_set_stream(assay_context *context, void *stream)
{
    context_begin(context);
    context->stream = stream;
    return ASSAY_OK;
}

assay_status assay_context_set_threads(assay_context *context, int threads)
{
    context_begin(context);
    if (threads < 0) {
        context_fail(context, ASSAY_BAD_ARGUMENT, "%d is not a number of threads", threads);
    } else {
        context->threads = threads;
    }
    return context->status;
}

assay_status assay_context_set_memory_limit(assay_context *context, size_t bytes)
{
    context_begin(context);
    context->workspace.device_limit = bytes < INT64_MAX ? bytes : 0;
    if (bytes && context->workspace.bytes[ON_DEVICE] > bytes) {
        workspace_free(context, ON_DEVICE);
    }
    return context->status;
}

size_t assay_context_workspace_bytes(const assay_context *context)
{
    size_t bytes = context->workspace.bytes[ON_HOST] + context->workspace.bytes[ON_DEVICE] +
                   context->gpu.pinned_bytes + (context->send_buffer.data ? SEND_BUFFER_BYTES : 0);
    for (int i = 0; i < context->thread_contexts; i++) {
        bytes += assay_context_workspace_bytes(context->of_threads[i]);
    }
    return bytes;
}

void context_begin(assay_context *context)
{
    context->status = ASSAY_OK;
    context->message[0] = '\0';
}

bool context_fail(assay_context *context, assay_status status, const char *format, ...)
{
    if (!failed(context)) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(context->message, sizeof context->message, format, arguments);
        va_end(arguments);
        context->status = status;
    }
    return false;
}

int context_threads(const assay_context *context)
{
    return threads_to_start(context->threads);
}

static bool add_thread_context(assay_context *context)
{
    const size_t count = (size_t)context->thread_contexts + 1;
    assay_context **contexts = realloc(context->of_threads, count * sizeof(assay_context *));
    if (!contexts) {
        return false;
    }
    context->of_threads = contexts;
    assay_context *added = assay_context_create();
    if (!added) {
        return false;
    }
    added->threads = 1;
    contexts[context->thread_contexts++] = added;
    return true;
}

bool context_reserve_threads(assay_context *context, int count)
{
    while (context->thread_contexts < count) {
        if (!add_thread_context(context)) {
            return context_fail(context, ASSAY_OUT_OF_MEMORY, "no memory for %d threads", count);
        }
    }
    for (int i = 0; i < count; i++) {
        context_begin(context->of_threads[i]);
    }
    return true;
}
