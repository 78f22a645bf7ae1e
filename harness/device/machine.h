/* What the harness knows of the machine. It holds no pointers, so it can pass between processes. */
#pragma once

#include <assay/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The CPU has a set of ceilings for each count of threads. The rest is room for the GPU's. */
enum {
    CPU_CEILINGS = 6,
    MAX_THREAD_COUNTS = 256,
    MAX_CEILINGS = CPU_CEILINGS * MAX_THREAD_COUNTS + 16
};

typedef struct {
    char name[16];
    assay_memory device;
    double rate; /* a second */
    char unit[16];
    char method[96];
    int threads; /* that reached it together; 0 on the GPU, and for "memory-all" */
} ceiling;

typedef struct {
    char name[256];
    int capability; /* 90 for Hopper */
    int multiprocessors;
    size_t memory_bytes, cache_bytes;
    int runtime_version, driver_cuda_version; /* 13000 for 13.0 */
    char bus_id[32];
    /* From NVML; empty or 0 without it. */
    char driver[80];
    unsigned max_clock_mhz, memory_clock_mhz, power_limit_mw;
} gpu_facts;

/* Blackwell's tensor cores have no binary product, so other instructions stand in for it. */
static inline bool gpu_emulates_binary_mma(const gpu_facts *gpu)
{
    return gpu->capability >= 100;
}

typedef struct {
    char host[256];
    char cpu[128];
    int threads;
    char no_gpu[128]; /* why there is none; empty if there is one */
    gpu_facts gpu;
    ceiling ceilings[MAX_CEILINGS];
    size_t ceiling_count;
} machine;

void machine_add_ceiling(machine *here, const char *name, assay_memory device, double rate,
                         const char *unit, const char *method);

/* Fills in what CUDA knows; only a build with CUDA has it. */
void describe_gpu(gpu_facts *gpu);

/* The best that was measured on at most this many threads, since a variant may leave some idle. 0
 * if there is no such ceiling. */
double machine_ceiling(const machine *here, const char *name, assay_memory device, int threads);

#ifdef __cplusplus
}
#endif
