/* The kernels that run on the GPU. Their contracts are in kernels.h. */
#pragma once

#include "field/kernels.h"

C_FUNCTION void cuda_gather(assay_context *context, const field *f, const gather *job);
C_FUNCTION void cuda_transpose(assay_context *context, const field *f, matrix to, matrix from,
                               const int32_t *rows);
C_FUNCTION int cuda_leaf_strips(const assay_context *context, int64_t rows);
C_FUNCTION void cuda_factor_strip(const algebra *with, const strip_job *job);
C_FUNCTION bool cuda_eliminate_in_one_launch(assay_context *context, const field *f,
                                             const elimination *job);

C_FUNCTION void cuda_multiply_wgmma(assay_context *context, const field *f, const product *job);
C_FUNCTION void cuda_multiply_mma(assay_context *context, const field *f, const product *job);

C_FUNCTION void cuda_multiply_baseline(assay_context *context, const field *f, const product *job);
C_FUNCTION void gf256_reduce_baseline(assay_context *context, const field *f, matrix work,
                                      int64_t columns, int32_t *pivot_rows);
