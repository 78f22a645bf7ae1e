/* All cores fill or empty one pinned buffer while the bus works on the other. */
#include "device/gpu_transfer.h"

#include "device/gpu.h"
#include "device/host.h"

static size_t chunk_at(size_t offset, size_t bytes)
{
    return bytes - offset < GPU_STAGING_BYTES ? bytes - offset : GPU_STAGING_BYTES;
}

static void *buffer_for(size_t offset)
{
    return gpu_staging((int)(offset / GPU_STAGING_BYTES % 2));
}

void gpu_upload(void *to, const void *from, size_t bytes)
{
    for (size_t offset = 0; offset < bytes; offset += GPU_STAGING_BYTES) {
        host_copy(buffer_for(offset), (const char *)from + offset, chunk_at(offset, bytes));
        gpu_wait();
        gpu_copy((char *)to + offset, buffer_for(offset), chunk_at(offset, bytes));
    }
    gpu_wait();
}

void gpu_download(void *to, const void *from, size_t bytes)
{
    gpu_copy(buffer_for(0), from, chunk_at(0, bytes));
    for (size_t offset = 0; offset < bytes; offset += GPU_STAGING_BYTES) {
        const size_t next = offset + GPU_STAGING_BYTES;
        gpu_wait();
        if (next < bytes) {
            gpu_copy(buffer_for(next), (const char *)from + next, chunk_at(next, bytes));
        }
        host_copy((char *)to + offset, buffer_for(offset), chunk_at(offset, bytes));
    }
}
