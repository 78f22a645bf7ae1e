/* Contexts, statuses and the choice of method: what every call into libassay shares.
 *
 * Calls never print, exit or abort. The library has no global state, so separate contexts may be
 * used from separate threads; one context serves one thread at a time.
 *
 * Any pointer argument may be to host memory or to memory on the context's GPU. What is not where
 * the method runs is copied there and back, and the call then waits for the device. When
 * everything is on the GPU already, the work is queued on the context's stream and the call
 * returns at once, unless its own comment says that it may wait. The one exception is a call that
 * needs more workspace than any before it, which may wait for the device to free the old.
 *
 * A call that does not wait can be captured in a CUDA graph, whether or not it has run before. One
 * that would wait fails with ASSAY_BAD_ARGUMENT, and the capture can go on. The graph uses the
 * context's workspace, so a launch of it must not overlap the context's other work. It stays valid,
 * whatever later calls need, until the context is destroyed or given another device.
 *
 * A bad argument is refused before anything is written. After any other error, outputs are
 * undefined.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ASSAY_API __attribute__((visibility("default")))

/* The most rows or columns that a matrix may have. */
#define ASSAY_MAX_DIMENSION INT64_C(2000000000)

typedef enum {
    ASSAY_OK = 0,
    ASSAY_BAD_ARGUMENT = 1,
    ASSAY_OUT_OF_MEMORY = 2,
    ASSAY_UNAVAILABLE = 3,  /* the method needs a GPU or instructions that are not here */
    ASSAY_DEVICE_ERROR = 4, /* CUDA reported a failure */
    ASSAY_NO_SOLUTION = 5,
    ASSAY_SINGULAR = 6,
    ASSAY_NOT_FINITE = 7, /* the input holds a NaN or an infinity */
} assay_status;

typedef enum { ASSAY_F64 = 0, ASSAY_F32 = 1 } assay_real; /* double or float */

/* Options of a product, to be combined with |. */
enum {
    ASSAY_MUL_ADD = 1,         /* C += A·B instead of C = A·B */
    ASSAY_MUL_TRANSPOSE_B = 2, /* B is given as its transpose, n × k */
};

typedef struct assay_context assay_context;

ASSAY_API const char *assay_version(void);

/* Returns NULL when memory runs out. Does not touch the GPU. */
ASSAY_API assay_context *assay_context_create(void);

/* Waits for queued work that uses the workspace. Accepts NULL. */
ASSAY_API void assay_context_destroy(assay_context *context);

/* Why the latest call failed, in one line; empty if it did not. Valid until the next call. */
ASSAY_API const char *assay_context_message(const assay_context *context);

/* Chooses a GPU by CUDA's number for it. The default is the calling thread's current device at the
 * time that the context first needs one. Calls leave the current device as they found it, and use
 * no other. */
ASSAY_API assay_status assay_context_set_device(assay_context *context, int device);

/* Takes a cudaStream_t; the default is NULL. Calls share the workspace, so work queued on the old
 * stream must finish before work on the new one starts. */
ASSAY_API assay_status assay_context_set_stream(assay_context *context, void *stream);

/* The most CPU threads that a call may use; 0, the default, leaves that to OpenMP. Any count is
 * safe: a call starts at most 64 threads, or one for each processor if that is more. Calls on the
 * CPU also work in a child after fork. */
ASSAY_API assay_status assay_context_set_threads(assay_context *context, int threads);

/* Chooses the method of later calls. "cuda" and "cpu" stand for the fastest one on that device.
 * NULL, the default, means "cuda" if the call's first input is on the GPU and "cpu" if not. */
ASSAY_API assay_status assay_context_set_method(assay_context *context, const char *method);

/* The most GPU memory that the context may hold; 0, the default, is no limit. A product keeps
 * within it by any method but the baseline, and a megabyte is enough for any size. Other calls fail
 * with ASSAY_OUT_OF_MEMORY if they need more. A product's operands in host memory go in tiles, so
 * they may be larger than the limit, or than the GPU. Under a limit, a repeated call may allocate
 * again. Waits for the device if the context holds more already. */
ASSAY_API assay_status assay_context_set_memory_limit(assay_context *context, size_t bytes);

/* The memory that the context holds, host and device together. It grows to what calls need and is
 * kept, so that repeating a call allocates nothing. */
ASSAY_API size_t assay_context_workspace_bytes(const assay_context *context);

/* The methods of a problem, such as "gf2-mul" or "gf256-rref", by index; NULL past the last. */
ASSAY_API const char *assay_method_name(const char *problem, size_t index);

/* ASSAY_OK if the method can run here. Otherwise the context's message says why not. */
ASSAY_API assay_status assay_method_check(assay_context *context, const char *problem,
                                          const char *method);

#ifdef __cplusplus
}
#endif
