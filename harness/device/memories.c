#include "device/memories.h"

#include "device/gpu.h"
#include "device/gpu_transfer.h"
#include "device/host.h"

static void free_on_gpu(void *data, size_t bytes)
{
    (void)bytes;
    gpu_free(data);
}

const memory_operations memories[MEMORIES] = {
    [ASSAY_MEMORY_HOST] = {host_allocate, host_free, host_copy, host_copy, host_equal},
    [ASSAY_MEMORY_CUDA] = {gpu_allocate, free_on_gpu, gpu_copy, gpu_download, gpu_equal},
};
