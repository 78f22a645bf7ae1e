#include "device/gpu.h"

#include <stdlib.h>

const char *gpu_open(void)
{
    return "built without CUDA";
}

void *gpu_stream(void)
{
    abort();
}

void *gpu_allocate(size_t bytes)
{
    (void)bytes;
    abort();
}

void gpu_free(void *data)
{
    (void)data;
    abort();
}

void gpu_copy(void *to, const void *from, size_t bytes)
{
    (void)to, (void)from, (void)bytes;
    abort();
}

void *gpu_staging(int buffer)
{
    (void)buffer;
    abort();
}

bool gpu_equal(const void *a, const void *b, size_t bytes)
{
    (void)a, (void)b, (void)bytes;
    abort();
}

void gpu_flush_cache(void)
{
    abort();
}

const char *gpu_wait(void)
{
    abort();
}

void gpu_mark_start(void)
{
    abort();
}

void gpu_mark_stop(void)
{
    abort();
}

double gpu_marked_seconds(void)
{
    abort();
}
