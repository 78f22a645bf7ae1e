/* NVIDIA's management library, opened at run time. Without it, these calls find nothing. */
#pragma once

#include "device/machine.h"

void nvml_describe(gpu_facts *gpu);

/* Whether power or heat is holding the GPU's clocks down at this moment. */
bool nvml_is_throttled(void);
