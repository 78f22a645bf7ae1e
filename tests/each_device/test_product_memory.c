/* The memory that a product takes: its workspace, and tiles from the host under a limit. */
#include "support/testing.h"

#include "device/gpu.h"
#include "problems/common/field.h"

static assay_memory device;

typedef struct {
    int bits, m, k, n;
    unsigned options;
} product_case;

typedef struct {
    ref_matrix a, b, c;
} operands;

static operands make_operands(product_case shape)
{
    const ref_field field = shape.bits == 1 ? REF_GF2 : (ref_field){8, 0x11D};
    const bool transposed = shape.options & ASSAY_MUL_TRANSPOSE_B;
    const operands made = {
        ref_zeros(field, shape.m, shape.k),
        ref_zeros(field, transposed ? shape.n : shape.k, transposed ? shape.k : shape.n),
        ref_zeros(field, shape.m, shape.n)};
    field_fill_random(made.a, 1);
    field_fill_random(made.b, 2);
    field_fill_random(made.c, 3);
    return made;
}

static void free_operands(operands x)
{
    ref_free(x.a);
    ref_free(x.b);
    ref_free(x.c);
}

static size_t bytes_of(ref_matrix m)
{
    return (size_t)(m.rows * m.stride);
}

static assay_gf2_matrix as_gf2(ref_matrix m)
{
    return (assay_gf2_matrix){(void *)m.data, m.rows, m.cols, m.stride / 8};
}

static assay_gf256_matrix as_gf256(ref_matrix m)
{
    return (assay_gf256_matrix){m.data, m.rows, m.cols, m.stride};
}

static assay_status multiply(assay_context *context, operands x, unsigned options)
{
    return x.a.field.bits == 1
               ? assay_gf2_mul(context, as_gf2(x.c), as_gf2(x.a), as_gf2(x.b), options)
               : assay_gf256_mul(context, as_gf256(x.c), as_gf256(x.a), as_gf256(x.b), options);
}

static assay_context *context_for_device(void)
{
    assay_context *context = assay_context_create();
    assay_context_set_method(context, device == ASSAY_MEMORY_CUDA ? "cuda" : "cpu");
    assay_context_set_threads(context, 2);
    return context;
}

static void assert_product(operands x, ref_matrix c_before, unsigned options)
{
    const ref_matrix b = options & ASSAY_MUL_TRANSPOSE_B ? ref_transposed(x.b) : ref_clone(x.b);
    ref_product truth = {.a = x.a, .b = b};
    if (options & ASSAY_MUL_ADD) {
        truth.c = c_before;
    }
    assert_int_equal(field_certify(truth, x.c, 4).count, 0);
    ref_free(b);
}

static ref_matrix send(ref_matrix m)
{
    if (device == ASSAY_MEMORY_CUDA) {
        uint8_t *copy = gpu_allocate(bytes_of(m));
        gpu_copy(copy, m.data, bytes_of(m));
        assert_null(gpu_wait());
        m.data = copy;
    }
    return m;
}

static void fetch(ref_matrix to, ref_matrix sent)
{
    if (device == ASSAY_MEMORY_CUDA) {
        assert_null(gpu_wait());
        gpu_copy(to.data, sent.data, bytes_of(to));
        assert_null(gpu_wait());
        gpu_free(sent.data);
    }
}

/* Checks the product, and returns the bytes of its operands. */
static size_t multiply_on_device(assay_context *context, product_case shape)
{
    const operands x = make_operands(shape);
    const ref_matrix before = ref_clone(x.c);
    const operands sent = {send(x.a), send(x.b), send(x.c)};
    assert_int_equal(multiply(context, sent, shape.options), ASSAY_OK);
    fetch(x.a, sent.a);
    fetch(x.b, sent.b);
    fetch(x.c, sent.c);
    assert_product(x, before, shape.options);
    ref_free(before);
    free_operands(x);
    return bytes_of(x.a) + bytes_of(x.b) + bytes_of(x.c);
}

/* Checks a product whose operands stay in host memory. */
static void multiply_from_host(assay_context *context, product_case shape)
{
    const operands x = make_operands(shape);
    const ref_matrix before = ref_clone(x.c);
    assert_int_equal(multiply(context, x, shape.options), ASSAY_OK);
    assert_product(x, before, shape.options);
    ref_free(before);
    free_operands(x);
}

static void test_thin_workspace_is_within_the_operands(void **state)
{
    (void)state;
    static const product_case cases[] = {
        {8, 2, 1000003, 14, 0},  {8, 4, 10, 1000001, ASSAY_MUL_TRANSPOSE_B},
        {8, 520, 600, 20001, 0}, {8, 20001, 600, 520, ASSAY_MUL_ADD},
        {1, 77, 1000003, 2, 0},  {1, 600, 700, 200001, ASSAY_MUL_ADD},
        {1, 1000001, 64, 64, 0}, {8, 794, 2013, 5004, 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assay_context *context = context_for_device();
        const size_t operand_bytes = multiply_on_device(context, cases[i]);
        assert_in_range(assay_context_workspace_bytes(context), 0, operand_bytes);
        assay_context_destroy(context);
    }
}

/* Tiles this small, of whole bytes, need no pinned buffers, so the whole workspace is on the GPU.
 */
static void test_operands_larger_than_the_limit(void **state)
{
    (void)state;
    if (device != ASSAY_MEMORY_CUDA) {
        skip();
    }
    enum { LIMIT = 1 << 20 };
    static const product_case cases[] = {{8, 1501, 1300, 1703, ASSAY_MUL_ADD},
                                         {8, 4, 10, 1000001, 0},
                                         {8, 3, 1000001, 5, ASSAY_MUL_TRANSPOSE_B},
                                         {1, 5001, 4003, 6000, ASSAY_MUL_TRANSPOSE_B},
                                         {1, 1000001, 64, 64, ASSAY_MUL_ADD}};
    assay_context *context = context_for_device();
    assert_int_equal(assay_context_set_memory_limit(context, LIMIT), ASSAY_OK);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        multiply_from_host(context, cases[i]);
        assert_in_range(assay_context_workspace_bytes(context), 1, LIMIT);
    }

    const operands x = make_operands((product_case){8, 1500, 1500, 1, 0});
    assert_int_equal(assay_gf256_rank(context, NULL, as_gf256(x.a), 1), ASSAY_OUT_OF_MEMORY);
    assert_contains(assay_context_message(context), "the limit is 1.0 MB");
    assert_int_equal(assay_context_set_memory_limit(context, 0), ASSAY_OK);
    assert_int_equal(assay_gf256_rank(context, NULL, as_gf256(x.a), 1), ASSAY_OK);
    free_operands(x);
    assay_context_destroy(context);
}

/* The second needs nearly all of the limit, and finds the first's buffers a little too large. */
static void test_limit_after_other_products(void **state)
{
    (void)state;
    if (device != ASSAY_MEMORY_CUDA) {
        skip();
    }
    enum { LIMIT = 32 << 20 };
    static const product_case cases[] = {
        {8, 5800, 1024, 4096, 0}, {8, 5500, 1024, 5376, 0}, {8, 7001, 6003, 5005, ASSAY_MUL_ADD}};
    assay_context *context = context_for_device();
    assert_int_equal(assay_context_set_memory_limit(context, LIMIT), ASSAY_OK);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        multiply_on_device(context, cases[i]);
        assert_in_range(assay_context_workspace_bytes(context), 0, LIMIT);
    }
    assay_context_destroy(context);
}

/* Large enough to be cut into parts, with rows both shorter and longer than a pinned buffer. */
static void test_operands_on_the_host_in_parts(void **state)
{
    (void)state;
    static const product_case cases[] = {{8, 2, 3, 70000001, ASSAY_MUL_ADD},
                                         {1, 3000001, 70, 67, 0}};
    assay_context *context = context_for_device();
    for (size_t i = device == ASSAY_MEMORY_CUDA ? 0 : 1; i < sizeof cases / sizeof *cases; i++) {
        multiply_from_host(context, cases[i]);
    }
    assay_context_destroy(context);
}

int main(int argc, char **argv)
{
    device = device_under_test(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_thin_workspace_is_within_the_operands),
        cmocka_unit_test(test_operands_larger_than_the_limit),
        cmocka_unit_test(test_limit_after_other_products),
        cmocka_unit_test(test_operands_on_the_host_in_parts),
    };
    return RUN_TESTS(tests, NULL, NULL);
}
