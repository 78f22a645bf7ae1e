/* The references agree with each other, and a planted answer is the true one. */
#include "support/testing.h"

#include "problems/field_rref/plant.h"
#include "support/random.h"

static const ref_field FIELDS[] = {{1, 0x3}, {8, 0x11B}, {8, 0x11D}};
enum { FIELD_COUNT = sizeof FIELDS / sizeof *FIELDS };

static ref_matrix random_matrix(ref_field field, int64_t rows, int64_t cols, uint64_t key)
{
    const ref_matrix m = ref_zeros(field, rows, cols);
    field_fill_random(m, key);
    return m;
}

static void test_products_and_freivalds(void **state)
{
    (void)state;
    for (uint64_t key = 0; key < 60; key++) {
        const ref_field field = FIELDS[key % FIELD_COUNT];
        const int64_t m = 1 + random_below(key, 0, 40);
        const int64_t n = 1 + random_below(key, 1, 90);
        const ref_matrix a = random_matrix(field, m, random_below(key, 2, 90), key);
        const ref_matrix b = random_matrix(field, a.cols, n, ~key);
        const ref_matrix c = ref_zeros(field, m, n);
        (field.bits == 8 && key % 2 ? ref_expansion_multiply : ref_flint_multiply)(c, a, b);
        assert_int_equal(field_certify((ref_product){.a = a, .b = b}, c, key).count, 0);

        const int64_t row = random_below(key, 3, m);
        const int64_t col = random_below(key, 4, n);
        const unsigned right = ref_get(c, row, col);
        ref_set(c, row, col, right ^ 1);
        const ref_difference found = field_certify((ref_product){.a = a, .b = b}, c, key);
        assert_memory_equal(&found, (&(ref_difference){1, row, col, right, right ^ 1}),
                            sizeof found);
        ref_free(a);
        ref_free(b);
        ref_free(c);
    }
}

static ref_matrix schoolbook_product(ref_matrix a, ref_matrix b)
{
    const ref_matrix c = ref_zeros(a.field, a.rows, b.cols);
    for (int64_t row = 0; row < c.rows; row++) {
        for (int64_t col = 0; col < c.cols; col++) {
            unsigned sum = 0;
            for (int64_t k = 0; k < a.cols; k++) {
                sum ^= ref_times(a.field, ref_get(a, row, k), ref_get(b, k, col));
            }
            ref_set(c, row, col, sum);
        }
    }
    return c;
}

/* These pass the lengths of a panel, of the inner sums and of a tile. The two wrong entries of a
 * row are alike and a whole panel apart where there is room, so they meet the same word of the
 * probe. */
static void test_freivalds_on_thin_products(void **state)
{
    (void)state;
    static const int64_t shapes[][3] = {
        {2, 3, 2 * REF_PROBE_WORDS + 13}, {2, (1 << 20) + 9, 3}, {70001, 3, 5}, {30, 2, 4101}};
    for (uint64_t key = 0; key < 2 * sizeof shapes / sizeof *shapes; key++) {
        const int64_t *shape = shapes[key / 2];
        const ref_matrix a = random_matrix(FIELDS[key % 2], shape[0], shape[1], key);
        const ref_matrix b = random_matrix(a.field, shape[1], shape[2], ~key);
        const ref_matrix c = schoolbook_product(a, b);
        const ref_matrix right = ref_clone(c);
        assert_int_equal(field_certify((ref_product){.a = a, .b = b}, c, key).count, 0);

        const int64_t row = c.rows - 1;
        const int64_t col = c.cols - 1 - (c.cols > REF_PROBE_WORDS ? REF_PROBE_WORDS : 1);
        ref_set(c, row, col, ref_get(c, row, col) ^ 1);
        ref_set(c, row, c.cols - 1, ref_get(c, row, c.cols - 1) ^ 1);
        ref_difference expected = {1, row, col, ref_get(right, row, col), ref_get(c, row, col)};
        const ref_difference tested = field_certify((ref_product){.a = a, .b = b}, c, key);
        assert_memory_equal(&tested, &expected, sizeof expected);
        const ref_difference compared = ref_compare(right, c);
        expected.count = 2;
        assert_memory_equal(&compared, &expected, sizeof expected);
        ref_free(a);
        ref_free(b);
        ref_free(c);
        ref_free(right);
    }
}

static void test_copies_and_transposes(void **state)
{
    (void)state;
    static const int64_t shapes[][2] = {{1, 1}, {2, 600001}, {70001, 3}, {515, 531}};
    for (uint64_t key = 0; key < 2 * sizeof shapes / sizeof *shapes; key++) {
        const int64_t offset = 1 + random_below(key, 0, 20);
        const ref_matrix m =
            random_matrix(FIELDS[key % 2], shapes[key / 2][0], shapes[key / 2][1], key);
        const ref_matrix t = ref_transposed(m);
        const ref_matrix wider = random_matrix(m.field, m.rows, m.cols + 2 * offset, ~key);
        const ref_matrix before = ref_clone(wider);
        ref_copy(wider, offset, m);
        int64_t wrong = 0;
        for (int64_t row = 0; row < m.rows; row++) {
            for (int64_t col = -offset; col < m.cols + offset; col++) {
                const bool inside = col >= 0 && col < m.cols;
                wrong += inside && ref_get(t, col, row) != ref_get(m, row, col);
                wrong += ref_get(wider, row, offset + col) !=
                         (inside ? ref_get(m, row, col) : ref_get(before, row, offset + col));
            }
        }
        assert_int_equal(wrong, 0);
        ref_free(m);
        ref_free(t);
        ref_free(wider);
        ref_free(before);
    }
}

static void assert_reduces_to(ref_reducer *reduce, ref_matrix a, planted answer)
{
    const ref_matrix copy = ref_clone(a);
    assert_int_equal(reduce(copy), answer.rank);
    assert_int_equal(ref_compare(answer.reduced, copy).count, 0);
    ref_free(copy);
}

static void test_planted_answers(void **state)
{
    (void)state;
    static const planting kinds[] = {
        {.rank = NEARLY_FULL_RANK},
        {.rank = HALF_RANK, .zero_free_columns = true},
        {.rank = FULL_RANK, .kind = C_PRODUCT_OF_TRIANGLES},
        {.rank = NEARLY_FULL_RANK, .kind = C_SPARSE},
        {.rank = FULL_RANK, .kind = C_STAIRS},
        {.rank = EIGHTH_RANK, .kind = C_REPEATED_ROWS},
    };
    enum { KINDS = sizeof kinds / sizeof *kinds, ROUNDS = 4 * KINDS * FIELD_COUNT };
    int certain = 0;
    for (uint64_t key = 0; key < ROUNDS; key++) {
        const ref_field field = FIELDS[key % FIELD_COUNT];
        const int64_t most = field.bits == 1 ? 700 : 90;
        const ref_matrix a =
            ref_zeros(field, random_below(key, 0, most), random_below(key, 1, most));
        planted answer;
        assert_true(plant(&answer, a, kinds[key / FIELD_COUNT % KINDS], key));
        if (answer.certain) {
            assert_reduces_to(ref_flint_reduce, a, answer);
            assert_reduces_to(ref_plain_reduce, a, answer);
            assert_reduces_to(field.bits == 8 ? ref_expansion_reduce : ref_flint_reduce, a, answer);
            certain++;
        }
        ref_free(answer.reduced);
        ref_free(a);
    }
    assert_true(certain > ROUNDS / 2);
}

/* Stored results name their inputs by seed alone, so the generator must never change. This is the
 * first word of Philox4x64-10 with a key and counter of zero. */
static void test_generator_is_philox(void **state)
{
    (void)state;
    assert_int_equal(random_word(0, 0), 0x16554d9eca36314c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_products_and_freivalds),
        cmocka_unit_test(test_freivalds_on_thin_products),
        cmocka_unit_test(test_copies_and_transposes),
        cmocka_unit_test(test_planted_answers),
        cmocka_unit_test(test_generator_is_philox),
    };
    return RUN_TESTS(tests, NULL, NULL);
}
