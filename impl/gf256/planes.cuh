#pragma once

#include "field/cuda_tensor.cuh"

/* Of a row of either operand, once it is split. Long segments begin at cache lines. */
static inline int64_t planes_row_bits(int64_t k)
{
    constexpr int CACHE_LINE_BITS = 1024;
    return PLANE_PRODUCTS * round_up(k, k < CACHE_LINE_BITS ? STEP_BITS : CACHE_LINE_BITS);
}

/* Fills in all of `packed` but C, for a product by bit planes. */
void planes_prepare(tensor_job *packed, assay_context *context, const field *f, const product *job);
