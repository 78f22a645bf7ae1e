/* The plan of a fused product, which reads its operands where they lie and packs them on chip.
 *
 * The tensor cores take C = X·Yᵀ over GF(2), with the rows of both operands along k. Over GF(2), X
 * is A and Y is B. Over GF(256), each entry of Y is expanded to an 8 × 8 matrix of bits, so a short
 * A becomes Y instead, and C then comes out transposed.
 *
 * A block has a tile of X's rows and a tile of Y's, and goes along k a chunk at a time. Its shared
 * memory is divided in whatever proportions suit the shape:
 *
 *     X --copy--> raw X --pack--> packed X --+
 *                                            +--multiply--> staged C --store--> C
 *     Y --copy--> raw Y --pack--> packed Y --+
 *
 * A share is the rows of an operand that one instruction takes.
 */
#pragma once

#include "field/cuda_tensor.cuh"

enum {
    MAX_FUSED_THREADS = 512,
    X_SHARE = 64,
    MIN_Y_SHARE = 32,
    MAX_Y_SHARE = 128,
    STEP_WORDS = STEP_BITS / 32,
    /* A packed operand is slabs with rows of this size, in TMA's swizzled layout. */
    SLAB_ROW_BYTES = 128,
    SLAB_STEPS = 8 * SLAB_ROW_BYTES / STEP_BITS,
    /* A raw operand has a gap of one vector after each band of rows, against bank conflicts. */
    VECTOR_BYTES = 16,
    BAND_ROWS = 32,
};

/* More than a slab's steps are issued a whole slab at a time. */
SHARED_INLINE unsigned steps_for(unsigned depth)
{
    const unsigned steps = (depth + STEP_BITS - 1) / STEP_BITS;
    return steps > SLAB_STEPS ? (steps + SLAB_STEPS - 1) / SLAB_STEPS * SLAB_STEPS : steps;
}

/* Divides numbers below 2¹⁵ by one multiplication. */
struct divisor {
    unsigned value, reciprocal;

    divisor() = default;
    explicit divisor(int64_t by) : value(unsigned(by)), reciprocal(0x80000000U / value + 1)
    {
    }
    __device__ unsigned quotient(unsigned number) const
    {
        return __umulhi(2 * number, reciprocal);
    }
};

struct fused_operand {
    matrix m;
    bool across; /* m has a row for each k, and must be transposed */
    bool padded; /* it is filled up with zeros to a whole step, so the other need not be */
    int count;   /* of rows along k, before any expansion */
    int tile;    /* of those */
    int tiles;
    /* Copies are of aligned vectors, so the pitch equals m's stride modulo their size. */
    int raw_offset, raw_pitch;
    int run_rows;    /* that one run of vectors covers: 1, or a band if they are contiguous */
    divisor vectors; /* in a run; at most one a thread */
    int runs_at_once;
    const uint8_t *end; /* of m */
    int packed_offset, slab_bytes;
    divisor pieces; /* that neighbouring threads pack */
};

struct fused_plan {
    fused_operand x, y;
    matrix c;
    bool add, c_transposed;
    int k;
    int steps; /* in a chunk: a divisor or a multiple of SLAB_STEPS */
    int chunks;
    int y_share; /* less than MAX_Y_SHARE only if it holds all of Y */
    int c_offset, c_pitch;
    int shared_bytes;
    int threads, blocks_a_multiprocessor;
    dim3 grid; /* blocks take turns at the tiles of Y and of X, and at the chunks */
    float cycles;
};

fused_plan plan_fused(assay_context *context, const field *f, const product *job);

void multiply_fused(assay_context *context, const field *f, fused_plan plan, bool wgmma);
