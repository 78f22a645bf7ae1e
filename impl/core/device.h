/* All that host code needs of CUDA. A build without CUDA has a version in which no device opens. */
#pragma once

#include "core/context.h"

/* Fills in context->gpu, or fails with ASSAY_UNAVAILABLE. */
C_FUNCTION bool device_open(assay_context *context);

/* Makes the context's GPU the calling thread's current one, and puts back whatever was. */
typedef enum { NOT_ENTERED, WAS_CURRENT, MADE_CURRENT } device_entry;
C_FUNCTION device_entry device_enter(assay_context *context);
C_FUNCTION void device_leave(assay_context *context, device_entry entry);

C_FUNCTION bool device_is_capturing(const assay_context *context);

/* Whether any memory can be on a GPU at all. Never starts the driver. */
C_FUNCTION bool device_driver_is_loaded(assay_context *context);

typedef struct {
    int gpu;     /* the number of the one that holds the memory, or -1 */
    bool pinned; /* it is host memory that the GPU can read directly */
} memory_kind;

/* The driver must be loaded. */
C_FUNCTION memory_kind device_memory_kind(assay_context *context, const void *address);

/* Works while a stream is being captured, too. */
C_FUNCTION void *device_allocate(size_t bytes);

/* Waits for the device first. */
C_FUNCTION void device_free(assay_context *context, void *data);

/* These are queued on the stream. A copy may go in any direction, and includes the whole of a
 * row's last byte. Host memory of any kind stays in use until the stream has been waited for. */
C_FUNCTION void device_copy(assay_context *context, matrix to, matrix from);
C_FUNCTION void device_fill(assay_context *context, void *data, int byte, int64_t bytes);

/* Whether the call may wait for the device. If its stream is being captured, it fails instead. */
static inline bool device_may_wait(assay_context *context, const char *why)
{
    return !context->gpu.capturing ||
           context_fail(context, ASSAY_BAD_ARGUMENT,
                        "the call cannot be captured in a graph, since it waits for %s", why);
}

C_FUNCTION void device_wait(assay_context *context);

C_FUNCTION size_t device_free_bytes(assay_context *context);

/* Makes sure of context->gpu.pinned, which is always of one size. */
C_FUNCTION void device_pin(assay_context *context, size_t bytes);

/* Marks the end of what the stream holds so far. The host, or later work on the stream that is then
 * the context's, can wait for it. An event that was never recorded has passed. */
C_FUNCTION void device_record(assay_context *context, device_event event);
C_FUNCTION void device_wait_for(assay_context *context, device_event event);
C_FUNCTION void device_follow(assay_context *context, device_event event);

/* A context has a side stream, for work that runs beside the caller's stream's. This makes it the
 * context's stream, to continue from what is queued so far. */
C_FUNCTION void device_fork(assay_context *context);

/* Exchanges the two streams. A call must end with the caller's. */
static inline void device_switch_stream(assay_context *context)
{
    void *other = context->gpu.other_stream;
    context->gpu.other_stream = context->stream;
    context->stream = other;
}

static inline bool device_has_forked(const assay_context *context)
{
    return context->gpu.events[EVENT_FORK_OR_JOIN];
}

/* Makes later work wait for what the other stream holds so far. */
static inline void device_join(assay_context *context)
{
    device_switch_stream(context);
    device_record(context, EVENT_FORK_OR_JOIN);
    device_switch_stream(context);
    device_follow(context, EVENT_FORK_OR_JOIN);
}

/* Releases the side stream, the events and the pinned memory. */
C_FUNCTION void device_close(assay_context *context);
