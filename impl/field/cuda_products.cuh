/* The kernels among which cuda_multiply.cu chooses, apart from the fused one. */
#pragma once

#include "core/launch.cuh"
#include "field/kernels.h"

/* Rows of C that a block makes at a time, and the most rows that B may have. */
enum { COMBINE_GROUP = 8, COMBINE_MAX_DEPTH = 64 };

/* For a B that is neither transposed nor mapped. */
void multiply_by_combining(assay_context *context, const field *f, const product *job);

/* For the kernels that pack their operands in the workspace first. */
struct packed_plan {
    bool planes; /* of GF(256), and not its expansion */
    int slices;  /* of k, among wgmma's blocks. More than one need C as begin_shared_sums leaves it.
                  */
    int64_t workspace_bytes;
    double cycles;
};

packed_plan plan_packed(const assay_context *context, const field *f, const product *job,
                        bool wgmma);

void multiply_packed_wgmma(assay_context *context, const field *f, const product *job,
                           const packed_plan &plan);
void multiply_packed_mma(assay_context *context, const field *f, const product *job,
                         const packed_plan &plan);
