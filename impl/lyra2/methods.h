#pragma once

#include "lyra2/job.h"

#ifndef __CUDACC__
#include "core/method.h"

extern const method lyra2_methods[];
#endif

C_FUNCTION void lyra2_avx512(assay_context *context, const lyra2_job *job);
C_FUNCTION void lyra2_avx2(assay_context *context, const lyra2_job *job);
C_FUNCTION void lyra2_portable(assay_context *context, const lyra2_job *job);

C_FUNCTION void lyra2_relay(assay_context *context, const lyra2_job *job);
C_FUNCTION void lyra2_quads(assay_context *context, const lyra2_job *job);
C_FUNCTION void lyra2_quads_in_global(assay_context *context, const lyra2_job *job);
C_FUNCTION void lyra2_baseline(assay_context *context, const lyra2_job *job);
