/* NVIDIA's management library, opened at run time. Without it, these calls find nothing. */
#pragma once

#include "device/machine.h"

void nvml_describe(gpu_facts *gpu);

/* What the GPU has used since the driver was loaded; NaN if it has no such counter. */
double nvml_joules(void);

/* Whether power or heat is holding the GPU's clocks down at this moment. */
bool nvml_is_throttled(void);
