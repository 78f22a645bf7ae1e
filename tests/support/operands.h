/* Random operands for tests of the library: views inside blocks of noise, on either device. */
#pragma once

#include "reference/algebra.h"

#include <assay/gf2.h>
#include <assay/gf256.h>
#include <assay/plugin.h>

/* All later draws follow from the seed. With the GPU as the device, half of the operands lie there.
 */
void start_drawing(uint64_t seed, assay_memory device);

int64_t below(int64_t bound);
uint64_t draw_key(void);

typedef struct {
    ref_matrix block, view;
    uint8_t *on_gpu;
} operand;

operand make_operand(ref_field field, int64_t rows, int64_t cols);
void release(operand m);

/* These send the operand to where it lives, and give its address there. */
void *address_of(operand m);
assay_gf2_matrix bits_of(operand m);
assay_gf256_matrix bytes_of(operand m);

/* Brings what a call wrote back into the view. */
void fetch(operand m);

/* Asserts that the view now holds `expected`, and that the rest of the block is as it was. Releases
 * all three. */
void assert_result(operand m, ref_matrix block_before, ref_matrix expected);

/* Asserts that the call succeeds. */
void multiply_operands(assay_context *context, operand c, operand a, operand b, unsigned options);

/* Compares a product, with random options, against FLINT's. */
void check_product(assay_context *context, ref_field field, int64_t m, int64_t k, int64_t n);
