/* The inside of a context.
 *
 * Errors are sticky: the first one of a call is recorded here, and from then on kernels and copies
 * do nothing. So an algorithm asks `failed` only before it reads a result or uses new memory.
 */
#pragma once

#include "core/workspace.h"

#include <assay/context.h>

enum { TRANSFER_BUFFERS = 4, SEND_BUFFER_BYTES = 1 << 20 };

/* The points in a stream that the library may have to wait for. */
typedef enum {
    EVENT_FORK_OR_JOIN,
    EVENT_PART,   /* of a product in tiles */
    EVENT_BUFFER, /* one for each transfer buffer */
    EVENTS = EVENT_BUFFER + TRANSFER_BUFFERS
} device_event;

/* The driver's functions that the library calls without the runtime. */
typedef enum {
    DRIVER_POINTER_ATTRIBUTES,
    DRIVER_CURRENT_DEVICE,
    DRIVER_DEVICE_GET,
    DRIVER_RETAIN,
    DRIVER_PUSH,
    DRIVER_POP,
    DRIVER_ERROR_STRING,
    DRIVER_CALLS
} driver_call;

typedef struct {
    int number;     /* CUDA's; -1 until one is chosen */
    int capability; /* 90 for Hopper; 0 until the device has been opened */
    int multiprocessors;
    int shared_bytes;        /* the most that a block may ask for */
    bool capturing;          /* the stream of the call in progress is being captured in a graph */
    void *primary_context;   /* the driver's, once it has been needed */
    void *encode_tensor_map; /* the driver's cuTensorMapEncodeTiled, once it has been needed */
    /* These too are made when they are first needed. */
    void *other_stream; /* the side stream, or the caller's while the side stream is in use */
    void *events[EVENTS];
    uint8_t *pinned;
    size_t pinned_bytes;
} gpu;

struct assay_context {
    assay_status status;
    char message[256];
    const char *method;
    /* The latest choice of a method on the CPU, and the strings that it was made for. */
    struct {
        const char *problem, *name;
        const struct method *method;
    } latest;
    int threads;
    gpu gpu;
    bool driver_is_loaded;
    uint64_t loads_searched; /* the process's count of loaded libraries at the last search for it */
    void *driver_calls[DRIVER_CALLS];
    void *stream;
    /* Small arrays wait here until the stream has copied them to the GPU. */
    struct {
        uint8_t *data;
        size_t used;
    } send_buffer;
    workspace workspace;
    struct field *gf256;
    assay_context **of_threads; /* one for each thread that works through a batch on the CPU */
    int thread_contexts;
};

SHARED_INLINE bool failed(const assay_context *context)
{
    return context->status != ASSAY_OK;
}

/* Forgets the previous call's error. */
C_FUNCTION void context_begin(assay_context *context);

/* Records an error unless there is one already. Returns false. */
C_FUNCTION bool context_fail(assay_context *context, assay_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

C_FUNCTION int context_threads(const assay_context *context);

/* Makes sure of `count` single-threaded contexts, each with no error. */
C_FUNCTION bool context_reserve_threads(assay_context *context, int count);
