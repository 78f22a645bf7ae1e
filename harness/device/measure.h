/* The parts of machine_describe, and what they share. */
#pragma once

#include "device/machine.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Lets an array of vectors stay in registers. */
#define UNROLL _Pragma("GCC unroll 16")

/* Of several runs, by the host's clock. */
double least_seconds(void (*burst)(void));

/* The same, with a burst on each of the threads at once. */
double least_team_seconds(void (*burst)(void), int threads);

void machine_add_ceiling(machine *here, const char *name, assay_memory device, double rate,
                         const char *unit, const char *method);

void measure_cpu_bus(machine *here);
void measure_cpu(machine *here, int threads);
void measure_cpu_rounds(machine *here, int threads);
void describe_gpu(gpu_facts *gpu);
void measure_gpu(machine *here);
void measure_gpu_rounds(machine *here);

#ifdef __cplusplus
}
#endif
