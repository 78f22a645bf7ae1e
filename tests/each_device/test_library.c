/* The library's contracts that `assay verify` does not reach: views into larger matrices, pointers
 * on the other device, transposes, aliasing, errors and the workspace. */
#include "support/operands.h"
#include "support/testing.h"

#include "problems/common/field.h"

static assay_memory device;

/* Mostly small, with zero likely, and sometimes past a tile. */
static int64_t random_size(ref_field field)
{
    const int64_t bounds[] = {3, 70, 70, field.bits == 1 ? 700 : 150};
    return below(bounds[below(4)]);
}

/* Runs a property many times with every method that this machine has. On the GPU the CPU's own
 * choice joins in, for the sake of its device pointers. */
static void for_each_method(const char *const problems[2],
                            void (*property)(assay_context *, ref_field))
{
    enum { ROUNDS = 30 };
    static const ref_field fields[2] = {{1, 0x3}, {8, 0x11B}};
    assay_context *context = assay_context_create();
    assert_int_equal(assay_gf256_set_polynomial(context, fields[1].polynomial), ASSAY_OK);
    for (int f = 0; f < 2; f++) {
        const char *name = NULL;
        int tried = 0;
        for (size_t i = 0; (name = assay_method_name(problems[f], i)); i++) {
            const bool wanted = method_device(name) == device || strcmp(name, "cpu") == 0;
            if (wanted && assay_method_check(context, problems[f], name) == ASSAY_OK) {
                assert_int_equal(assay_context_set_method(context, name), ASSAY_OK);
                print_message("%s %s\n", problems[f], name);
                for (int round = 0; round < ROUNDS; round++) {
                    property(context, fields[f]);
                }
                tried += method_device(name) == device;
            }
        }
        assert_true(tried > 0);
    }
    assay_context_destroy(context);
}

static const char *const PRODUCTS[] = {"gf2-mul", "gf256-mul"};
static const char *const ELIMINATIONS[] = {"gf2-rref", "gf256-rref"};

static void multiplies(assay_context *context, ref_field field)
{
    const int64_t m = random_size(field);
    const int64_t k = random_size(field);
    check_product(context, field, m, k, random_size(field));
}

static void multiplies_thin(assay_context *context, ref_field field)
{
    int64_t sides[3];
    for (int i = 0; i < 3; i++) {
        sides[i] = 1 + below(field.bits == 1 ? 12 : 6);
    }
    const int64_t longest = below(3);
    sides[longest] = below(field.bits == 1 ? 50000 : 7000);
    check_product(context, field, sides[0], sides[1], sides[2]);
}

static void transposes(assay_context *context, ref_field field)
{
    const operand a = make_operand(field, 2 * random_size(field) + below(2), random_size(field));
    const operand t = make_operand(field, a.view.cols, a.view.rows);
    const ref_matrix before = ref_clone(t.block);
    assert_int_equal(field.bits == 1 ? assay_gf2_transpose(context, bits_of(t), bits_of(a))
                                     : assay_gf256_transpose(context, bytes_of(t), bytes_of(a)),
                     ASSAY_OK);
    assert_result(t, before, ref_transposed(a.view));
    release(a);
}

/* Tall enough, at times, not to fit on chip. */
static operand make_system(ref_field field)
{
    return make_operand(field, random_size(field) + (below(3) ? 0 : 1030), random_size(field));
}

static void reduces_in_place(assay_context *context, ref_field field)
{
    const operand a = make_system(field);
    const ref_matrix before = ref_clone(a.block);
    const ref_matrix expected = ref_clone(a.view);
    int64_t rank = -1;
    assert_int_equal(
        field.bits == 1 ? assay_gf2_rref(context, bits_of(a), &rank, NULL, NULL, bits_of(a), 1)
                        : assay_gf256_rref(context, bytes_of(a), &rank, NULL, NULL, bytes_of(a), 1),
        ASSAY_OK);
    assert_int_equal(rank, ref_plain_reduce(expected));
    assert_result(a, before, expected);
}

/* The first columns are cleared, so that the basis is known to begin with unit vectors. */
static void gives_as_many_null_vectors_as_fit(assay_context *context, ref_field field)
{
    const operand a = make_system(field);
    const operand n = make_operand(field, below(a.view.cols + 1), a.view.cols);
    const ref_matrix before = ref_clone(n.block);
    const ref_matrix expected = ref_zeros(field, n.view.rows, n.view.cols);
    for (int64_t i = 0; i < n.view.rows; i++) {
        ref_set(expected, i, i, 1);
        for (int64_t row = 0; row < a.view.rows; row++) {
            ref_set(a.view, row, i, 0);
        }
    }
    int64_t nullity = -1;
    assert_int_equal(field.bits == 1
                         ? assay_gf2_nullspace(context, bits_of(n), &nullity, bits_of(a), 1)
                         : assay_gf256_nullspace(context, bytes_of(n), &nullity, bytes_of(a), 1),
                     ASSAY_OK);
    assert_result(n, before, expected);
    assert_int_equal(nullity, a.view.cols - ref_plain_reduce(a.view));
    release(a);
}

static void test_products(void **state)
{
    (void)state;
    for_each_method(PRODUCTS, multiplies);
}

static void test_thin_products(void **state)
{
    (void)state;
    for_each_method(PRODUCTS, multiplies_thin);
}

static void test_transposes(void **state)
{
    (void)state;
    for_each_method(PRODUCTS, transposes);
}

static void test_reduction_in_place(void **state)
{
    (void)state;
    for_each_method(ELIMINATIONS, reduces_in_place);
}

static void test_null_space_capacity(void **state)
{
    (void)state;
    for_each_method(ELIMINATIONS, gives_as_many_null_vectors_as_fit);
}

static assay_context *context_for_device(void)
{
    assay_context *context = assay_context_create();
    assay_context_set_method(context, device == ASSAY_MEMORY_CUDA ? "cuda" : NULL);
    return context;
}

/* On the GPU this shape goes by bit planes, whose bilinear algorithm is worked out anew for each
 * field. */
static void test_every_polynomial(void **state)
{
    (void)state;
    const int64_t side = device == ASSAY_MEMORY_CUDA ? 1500 : 70;
    assay_context *context = context_for_device();
    int fields = 0;
    for (unsigned polynomial = 0x100; polynomial < 0x200; polynomial++) {
        const ref_field field = {8, polynomial};
        assert_int_equal(assay_gf256_set_polynomial(context, polynomial),
                         ref_is_field(field) ? ASSAY_OK : ASSAY_BAD_ARGUMENT);
        if (ref_is_field(field)) {
            operand x[3];
            for (int i = 0; i < 3; i++) {
                x[i] = make_operand(field, side, side);
            }
            const assay_gf256_matrix c = {x[2].view.data, side, side, x[2].view.stride};
            assert_int_equal(assay_gf256_mul(context, c, bytes_of(x[0]), bytes_of(x[1]), 0),
                             ASSAY_OK);
            assert_int_equal(
                field_certify((ref_product){.a = x[0].view, .b = x[1].view}, x[2].view, 1).count,
                0);
            for (int i = 0; i < 3; i++) {
                release(x[i]);
            }
            fields++;
        }
    }
    assert_int_equal(fields, 30);
    assay_context_destroy(context);
}

static void assert_refused(assay_context *context, assay_status status, const char *cause)
{
    assert_int_equal(status, ASSAY_BAD_ARGUMENT);
    assert_contains(assay_context_message(context), cause);
}

static void test_bad_arguments(void **state)
{
    (void)state;
    assay_context *x = context_for_device();
    uint64_t words[3][4] = {0};
    const assay_gf2_matrix a = {words[0], 2, 3, 1};
    const assay_gf2_matrix b = {words[1], 3, 2, 1};
    const assay_gf2_matrix c = {words[2], 2, 2, 1};
    assert_refused(x, assay_gf2_mul(x, c, a, a, 0), "as many rows as A has columns");
    assert_refused(x, assay_gf2_mul(x, b, a, b, 0), "C is 3 x 2, but must be 2 x 2");
    assert_refused(x, assay_gf2_mul(x, c, c, c, 0), "overlap");
    assert_refused(x, assay_gf2_mul(x, c, a, b, 4), "unknown options");
    assert_refused(x, assay_gf2_rank(x, NULL, (assay_gf2_matrix){words[0], 2, 65, 1}, 1),
                   "stride 1");
    assert_refused(x, assay_gf2_rank(x, NULL, (assay_gf2_matrix){NULL, 2, 2, 1}, 1), "no data");
    assert_refused(x, assay_gf2_rank(x, NULL, (assay_gf2_matrix){words[0], -1, 2, 1}, 1), "from 0");
    assert_refused(x, assay_gf2_rank(x, NULL, (assay_gf2_matrix){words[0], 2, 2, INT64_MAX}, 1),
                   "larger");
    assert_refused(x, assay_gf2_rank(x, NULL, a, -1), "batch");
    assert_refused(x, assay_gf2_inverse(x, a, NULL, a, 1), "square");
    assert_refused(x, assay_gf256_set_polynomial(x, 0x101), "reducible");
    assert_refused(x, assay_gf256_set_polynomial(x, 0x1D), "degree 8");
    assert_refused(x, assay_context_set_method(x, "fastest"), "no method 'fastest'");
    assert_refused(x, assay_method_check(x, "gf2-rref", "cuda-baseline"), "cpu-portable");
    assert_int_equal(assay_gf2_mul(x, c, a, b, 0), ASSAY_OK);
    assert_string_equal(assay_context_message(x), "");
    assay_context_destroy(x);
}

static void test_status_without_an_array(void **state)
{
    (void)state;
    assay_context *context = context_for_device();
    uint64_t batch[] = {1, 3, 3, 3};
    const assay_gf2_matrix a = {batch, 2, 2, 1};
    assert_int_equal(assay_gf2_inverse(context, a, NULL, a, 2), ASSAY_SINGULAR);
    assert_contains(assay_context_message(context), "index 1");
    assert_memory_equal(batch, ((uint64_t[]){1, 3, 0, 0}), sizeof batch);
    assay_context_destroy(context);
}

static void test_contexts_in_threads_keep_their_workspace(void **state)
{
    (void)state;
    enum { SIDE = 1500, THREADS = 2 };
    const ref_matrix a = ref_zeros(REF_GF2, SIDE, SIDE);
    field_fill_random(a, 7);
    int64_t ranks[THREADS][2];
    size_t bytes[THREADS][2];
#pragma omp parallel for num_threads(THREADS)
    for (int thread = 0; thread < THREADS; thread++) {
        assay_context *context = context_for_device();
        for (int i = 0; i < 2; i++) {
            assay_gf2_rank(context, &ranks[thread][i],
                           (assay_gf2_matrix){(void *)a.data, SIDE, SIDE, a.stride / 8}, 1);
            bytes[thread][i] = assay_context_workspace_bytes(context);
        }
        assay_context_destroy(context);
    }
    const int64_t rank = ref_plain_reduce(a);
    for (int i = 0; i < 2 * THREADS; i++) {
        assert_int_equal(ranks[i / 2][i % 2], rank);
        assert_int_equal(bytes[i / 2][i % 2], bytes[0][0]);
    }
    ref_free(a);
}

int main(int argc, char **argv)
{
    device = device_under_test(argc, argv);
    start_drawing(2026, device);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_products),
        cmocka_unit_test(test_thin_products),
        cmocka_unit_test(test_transposes),
        cmocka_unit_test(test_reduction_in_place),
        cmocka_unit_test(test_null_space_capacity),
        cmocka_unit_test(test_every_polynomial),
        cmocka_unit_test(test_bad_arguments),
        cmocka_unit_test(test_status_without_an_array),
        cmocka_unit_test(test_contexts_in_threads_keep_their_workspace),
    };
    return RUN_TESTS(tests, NULL, NULL);
}
