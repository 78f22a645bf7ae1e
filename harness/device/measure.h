/* Describing the machine and measuring its ceilings, and what the parts of that share. */
#pragma once

#include "device/machine.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Starts CUDA. Measuring takes about half a second. */
void machine_describe(machine *here, bool measure_ceilings);

/* Adds the CPU's ceilings for this many threads, while there is room. Those of one thread come with
 * machine_describe. */
void machine_measure_threads(machine *here, int threads);

/* Adds a problem's own ceiling for this many threads, or with 0 for the GPU, unless it is for the
 * other device or is there already. */
void machine_measure_own(machine *here, const assay_ceiling *own, int threads);

/* Lets an array of vectors stay in registers. */
#define UNROLL _Pragma("GCC unroll 16")

/* Of several runs by the host's clock, with a burst on each of the threads at once. */
double least_seconds(void (*burst)(void), int threads);

void measure_cpu_bus(machine *here);
void measure_cpu(machine *here, int threads);
void measure_cpu_flops(machine *here, int threads);
void measure_cpu_rounds(machine *here, int threads);
void measure_gpu(machine *here);
void measure_gpu_rounds(machine *here);

#ifdef __cplusplus
}
#endif
