#include "support/operands.h"

#include "device/gpu.h"
#include "problems/common/field.h"
#include "support/random.h"
#include "support/testing.h"

static assay_memory device;
static uint64_t key;
static int64_t draws;

void start_drawing(uint64_t seed, assay_memory operands_device)
{
    device = operands_device;
    key = seed;
    draws = 0;
}

int64_t below(int64_t bound)
{
    return random_below(key, draws++, bound);
}

uint64_t draw_key(void)
{
    return random_word(key, draws++);
}

operand make_operand(ref_field field, int64_t rows, int64_t cols)
{
    const int64_t unit = field.bits == 1 ? 8 : 1;
    const int64_t stride = unit * (((cols * field.bits + 7) / 8 + unit - 1) / unit + below(3));
    const int64_t offset = unit * below(3);
    operand made = {.block = ref_zeros((ref_field){8, 0}, 1, offset + rows * stride + 8)};
    field_fill_random(made.block, (uint64_t)below(INT64_MAX));
    made.view = (ref_matrix){field, made.block.data + offset, rows, cols, stride};
    made.on_gpu =
        device == ASSAY_MEMORY_CUDA && below(2) ? gpu_allocate((size_t)made.block.cols) : NULL;
    return made;
}

void *address_of(operand m)
{
    if (!m.on_gpu) {
        return m.view.data;
    }
    gpu_copy(m.on_gpu, m.block.data, (size_t)m.block.cols);
    assert_null(gpu_wait());
    return m.on_gpu + (m.view.data - m.block.data);
}

assay_gf2_matrix bits_of(operand m)
{
    return (assay_gf2_matrix){address_of(m), m.view.rows, m.view.cols, m.view.stride / 8};
}

assay_gf256_matrix bytes_of(operand m)
{
    return (assay_gf256_matrix){address_of(m), m.view.rows, m.view.cols, m.view.stride};
}

void release(operand m)
{
    if (m.on_gpu) {
        gpu_free(m.on_gpu);
    }
    ref_free(m.block);
}

void fetch(operand m)
{
    if (m.on_gpu) {
        assert_null(gpu_wait());
        gpu_copy(m.block.data, m.on_gpu, (size_t)m.block.cols);
        assert_null(gpu_wait());
    }
}

void assert_result(operand m, ref_matrix block_before, ref_matrix expected)
{
    fetch(m);
    ref_matrix view = m.view;
    view.data = block_before.data + (m.view.data - m.block.data);
    ref_copy(view, 0, expected);
    assert_memory_equal(m.block.data, block_before.data, (size_t)m.block.cols);
    ref_free(block_before);
    ref_free(expected);
    release(m);
}

void multiply_operands(assay_context *context, operand c, operand a, operand b, unsigned options)
{
    assert_int_equal(c.view.field.bits == 1
                         ? assay_gf2_mul(context, bits_of(c), bits_of(a), bits_of(b), options)
                         : assay_gf256_mul(context, bytes_of(c), bytes_of(a), bytes_of(b), options),
                     ASSAY_OK);
}

void check_product(assay_context *context, ref_field field, int64_t m, int64_t k, int64_t n)
{
    const unsigned options = (unsigned)below(4);
    const bool transposed = options & ASSAY_MUL_TRANSPOSE_B;
    const operand a = make_operand(field, m, k);
    const operand b = make_operand(field, transposed ? n : k, transposed ? k : n);
    const operand c = make_operand(field, m, n);
    const ref_matrix plain_b = transposed ? ref_transposed(b.view) : ref_clone(b.view);
    const ref_matrix expected = ref_zeros(field, m, n);
    const ref_matrix before = ref_clone(c.block);
    ref_flint_multiply(expected, a.view, plain_b);
    if (options & ASSAY_MUL_ADD) {
        ref_add(expected, c.view);
    }
    multiply_operands(context, c, a, b, options);
    assert_result(c, before, expected);
    ref_free(plain_b);
    release(a);
    release(b);
}
