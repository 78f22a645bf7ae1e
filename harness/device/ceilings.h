/* The microbenchmarks that measure.c runs, and what they share. Each adds ceilings to `here`. */
#pragma once

#include "device/machine.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Lets an array of vectors stay in registers. */
#define UNROLL _Pragma("GCC unroll 16")

/* The fastest of several runs by the host's clock, with a burst on each of the threads at once. */
double least_seconds(void (*burst)(void), int threads);

void measure_cpu_bus(machine *here);
void measure_cpu_memory(machine *here, int threads);
void measure_cpu_fields(machine *here, int threads);
void measure_cpu_flops(machine *here, int threads);
void measure_cpu_rounds(machine *here, int threads);
void measure_gpu(machine *here);
void measure_gpu_rounds(machine *here);

#ifdef __cplusplus
}
#endif
