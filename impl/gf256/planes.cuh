#pragma once

#include "field/cuda_tensor.cuh"

/* Fills in all of `packed` but C, for a product by bit planes. */
void planes_prepare(tensor_job *packed, assay_context *context, const field *f, const product *job);
