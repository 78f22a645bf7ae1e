/* The kernels among which cuda_multiply.cu chooses, apart from the fused one. */
#pragma once

#include "core/launch.cuh"
#include "field/kernels.h"

/* The most rows that B may have for multiply_by_combining. */
enum { COMBINE_MAX_DEPTH = 64 };

/* For a B that is neither transposed nor mapped. */
void multiply_by_combining(assay_context *context, const field *f, const product *job);

/* What the whole GPU moves in a pass over a matrix. */
constexpr double PASS_BYTES_A_CYCLE = 1000;

/* For the kernels that pack their operands in the workspace first. */
struct packed_plan {
    bool planes; /* of GF(256), and not its expansion */
    /* Of k, among wgmma's blocks. With more than one, C must come from begin_shared_sums. */
    int slices;
    int64_t workspace_bytes;
    double cycles;
};

packed_plan plan_packed(const assay_context *context, const field *f, const product *job,
                        bool wgmma);

void multiply_packed_wgmma(assay_context *context, const field *f, const product *job,
                           const packed_plan &plan);
void multiply_packed_mma(assay_context *context, const field *f, const product *job,
                         const packed_plan &plan);
