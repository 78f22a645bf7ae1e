#pragma once

#include "lyra2/job.h"

#ifndef __CUDACC__
#include "core/method.h"

extern const method lyra2_methods[];

lyra2_kernel lyra2_avx512, lyra2_avx2, lyra2_portable;
#endif

C_FUNCTION lyra2_kernel lyra2_relay;
C_FUNCTION lyra2_kernel lyra2_quads;
C_FUNCTION lyra2_kernel lyra2_quads_in_global;
C_FUNCTION lyra2_kernel lyra2_baseline;
