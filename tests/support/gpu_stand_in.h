/* Takes the place of device/gpu_cuda.cu in the one file of a test that includes it. Each copy is
 * made as late as CUDA may make it: when something waits, or comes after it on the stream. */
#pragma once

#include "device/gpu.h"
#include "device/gpu_gate.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

static int gpu_allocations, gpu_flushes, gpu_resets;
static bool gate_is_closed, gate_has_expired;
static char staging[2][GPU_STAGING_BYTES];
static struct {
    void *to;
    const void *from;
    size_t bytes;
} queued;

// NOLINTBEGIN(misc-definitions-in-headers)
const char *gpu_open(void)
{
    return NULL;
}

void *gpu_stream(void)
{
    return NULL;
}

void *gpu_staging(int buffer)
{
    return staging[buffer];
}

const char *gpu_wait(void)
{
    gate_has_expired |= gate_is_closed;
    if (queued.bytes) {
        memcpy(queued.to, queued.from, queued.bytes);
    }
    queued.bytes = 0;
    return NULL;
}

void gpu_copy(void *to, const void *from, size_t bytes)
{
    gpu_wait();
    queued.to = to;
    queued.from = from;
    queued.bytes = bytes;
}

void *gpu_allocate(size_t bytes)
{
    gpu_allocations++;
    return allocate(bytes, 1);
}

void gpu_free(void *data)
{
    gpu_wait();
    free(data);
}

bool gpu_equal(const void *a, const void *b, size_t bytes)
{
    gpu_wait();
    return memcmp(a, b, bytes) == 0;
}

void gpu_flush_cache(void)
{
    gpu_flushes++;
}

void gpu_reset_persistence(void)
{
    gpu_resets++;
}

void gpu_gate_close(double limit_seconds)
{
    (void)limit_seconds;
    gate_is_closed = true;
    gate_has_expired = false;
}

void gpu_gate_release(void)
{
    gate_is_closed = false;
}

bool gpu_gate_held(void)
{
    return !gate_has_expired;
}

void gpu_mark_start(void)
{
}

void gpu_mark_stop(void)
{
}

double gpu_marked_seconds(void)
{
    return 1;
}
// NOLINTEND(misc-definitions-in-headers)
