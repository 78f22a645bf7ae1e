/* The engine's use of the GPU, on one stream. Errors are sticky, and gpu_wait reports them. In a
 * build without CUDA, gpu_open fails and the rest is never called. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NULL, or why no GPU can be used. The first call does the work. */
const char *gpu_open(void);

void *gpu_stream(void);

/* NULL if there is not that much. */
void *gpu_allocate(size_t bytes);
void gpu_free(void *data);

/* In any direction. It is only queued, even for pageable memory: gpu_wait ends it. */
void gpu_copy(void *to, const void *from, size_t bytes);

/* Pinned host memory, in two buffers. Copies to and from it run at the bus's speed. */
enum { GPU_STAGING_BYTES = 16 << 20 };
void *gpu_staging(int buffer);

/* Waits for the stream. `bytes` is a multiple of 16. */
bool gpu_equal(const void *a, const void *b, size_t bytes);

void gpu_flush_cache(void);

/* Undoes a variant's request to keep data in L2, which would outlast a flush. */
void gpu_reset_persistence(void);

/* Waits for every stream. NULL, or the error after which this process has no use of the GPU. */
const char *gpu_wait(void);

/* For Nsight Compute, when it is told not to profile from the start. */
void gpu_switch_profiler(bool on);

/* The events' times are read after gpu_wait. */
void gpu_mark_start(void);
void gpu_mark_stop(void);
double gpu_marked_seconds(void);

#ifdef __cplusplus
}
#endif
