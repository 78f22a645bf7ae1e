#include "device/machine.h"

#include <cuda_runtime.h>
#include <stdio.h>

void describe_gpu(gpu_facts *gpu)
{
    cudaDeviceProp properties = {};
    cudaGetDeviceProperties(&properties, 0);
    snprintf(gpu->name, sizeof gpu->name, "%s", properties.name);
    gpu->capability = 10 * properties.major + properties.minor;
    gpu->multiprocessors = properties.multiProcessorCount;
    gpu->memory_bytes = properties.totalGlobalMem;
    gpu->cache_bytes = properties.l2CacheSize;
    cudaRuntimeGetVersion(&gpu->runtime_version);
    cudaDriverGetVersion(&gpu->driver_cuda_version);
    cudaDeviceGetPCIBusId(gpu->bus_id, sizeof gpu->bus_id, 0);
}
