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

void assay_context_destroy(assay_context *context)
{
    if (!context) {
        return;
    }
    for (int i = 0; i < context->helper_count; i++) {
        assay_context_destroy(context->helpers[i]);
    }
    workspace_free(context, ON_HOST);
    workspace_free(context, ON_DEVICE);
    device_close(context);
    free(context->helpers);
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
        workspace_free(context, ON_DEVICE);
        device_close(context);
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
                   context->gpu.pinned_bytes;
    for (int i = 0; i < context->helper_count; i++) {
        bytes += assay_context_workspace_bytes(context->helpers[i]);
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

static bool hire_helper(assay_context *context)
{
    const size_t count = (size_t)context->helper_count + 1;
    assay_context **helpers = realloc(context->helpers, count * sizeof(assay_context *));
    if (!helpers) {
        return false;
    }
    context->helpers = helpers;
    assay_context *helper = assay_context_create();
    if (!helper) {
        return false;
    }
    helper->threads = 1;
    helpers[context->helper_count++] = helper;
    return true;
}

bool context_hire_helpers(assay_context *context, int count)
{
    while (context->helper_count < count) {
        if (!hire_helper(context)) {
            return context_fail(context, ASSAY_OUT_OF_MEMORY, "no memory for %d threads", count);
        }
    }
    for (int i = 0; i < count; i++) {
        context_begin(context->helpers[i]);
    }
    return true;
}
