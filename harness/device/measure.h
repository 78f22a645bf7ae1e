/* Describing the machine and measuring its ceilings. */
#pragma once

#include "device/machine.h"

/* Starts CUDA. Measuring takes about half a second. */
void machine_describe(machine *here, bool measure_ceilings);

/* Adds the CPU's ceilings for this many threads, while there is room. Those of one thread come with
 * machine_describe. */
void machine_measure_threads(machine *here, int threads);

/* Adds a problem's own ceiling for this many threads, or with 0 for the GPU, unless it is for the
 * other device or is there already. */
void machine_measure_own(machine *here, const assay_ceiling *own, int threads);
