/* What the harness knows of the machine. It holds no pointers, so it can pass between processes. */
#pragma once

#include <assay/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MAX_CEILINGS = 16 };

typedef struct {
    char name[16];
    assay_memory device;
    double rate; /* a second; on the CPU, for one thread, but for "memory-all" */
    char unit[16];
    char method[96];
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

typedef struct {
    char host[256];
    char cpu[128];
    int threads;
    char no_gpu[128]; /* why there is none; empty if there is one */
    gpu_facts gpu;
    ceiling ceilings[MAX_CEILINGS];
    size_t ceiling_count;
} machine;

/* Starts CUDA. Measuring takes about half a second. */
void machine_describe(machine *here, bool measure_ceilings);

/* 0 if there is no such ceiling. */
double machine_ceiling(const machine *here, const char *name, assay_memory device);

#ifdef __cplusplus
}
#endif
