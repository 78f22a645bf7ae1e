/* The CPU chooses its way to multiply or eliminate by shape. These seeded shapes, from tiny to very
 * thin, fall on each side of every such choice, with each instruction set and with threads. */
#include "support/operands.h"
#include "support/testing.h"

#include "problems/common/field.h"
#include "support/random.h"

#include <math.h>
#include <stdlib.h>

/* Uniform in its logarithm, and often beside a power of two. */
static int64_t random_size(int64_t most)
{
    const double exponent = log2((double)most) * (double)below(1001) / 1000;
    const int64_t size = below(3) ? (int64_t)exp2(exponent) : (1 << (int)exponent) + below(3) - 1;
    return size > 0 ? size : 1;
}

/* Its block ends with its last row, so a sanitizer sees any access beyond. */
static operand make_tight_operand(ref_field field, int64_t rows, int64_t cols)
{
    const int64_t unit = field.bits == 1 ? 8 : 1;
    const int64_t length = (cols * field.bits + 8 * unit - 1) / (8 * unit) * unit;
    const int64_t stride = length + unit * below(2);
    const int64_t bytes = (rows - 1) * stride + length;
    const ref_matrix block = {{8, 0}, malloc((size_t)bytes), 1, bytes, bytes};
    random_bytes(block.data, bytes, draw_key(), 0);
    return (operand){.block = block, .view = {field, block.data, rows, cols, stride}};
}

static void certify_product(assay_context *context, ref_field field, int64_t m, int64_t k,
                            int64_t n)
{
    const unsigned options = (unsigned)below(4);
    const bool transposed = options & ASSAY_MUL_TRANSPOSE_B;
    const operand a = make_tight_operand(field, m, k);
    const operand b = make_tight_operand(field, transposed ? n : k, transposed ? k : n);
    const operand c = make_tight_operand(field, m, n);
    const ref_matrix before = ref_clone(c.block);
    ref_product truth = {a.view, transposed ? ref_transposed(b.view) : ref_clone(b.view), c.view};
    truth.c.data = options & ASSAY_MUL_ADD ? before.data : NULL;
    multiply_operands(context, c, a, b, options);
    if (field_certify(truth, c.view, draw_key()).count != 0) {
        fail_msg("%lld x %lld x %lld with options %u is wrong", (long long)m, (long long)k,
                 (long long)n, options);
    }
    assert_result(c, before, ref_clone(c.view));
    ref_free(truth.b);
    release(a);
    release(b);
}

static void multiplies(assay_context *context, ref_field field)
{
    const int64_t most = field.bits == 1 ? 1 << 20 : 1 << 17; /* entries in an operand */
    int64_t size[3];
    do {
        for (int i = 0; i < 3; i++) {
            size[i] = random_size(most / 16);
        }
    } while (size[0] * size[1] > most || size[1] * size[2] > most || size[0] * size[2] > most);
    certify_product(context, field, size[0], size[1], size[2]);
}

/* Long enough for several threads and several panels, along each dimension in turn. */
static void multiplies_long(assay_context *context, ref_field field)
{
    const int64_t length = field.bits == 1 ? 150001 : 70001;
    const int64_t few = field.bits == 1 ? 40 : 12;
    certify_product(context, field, length, 1 + below(few), 1 + below(few));
    certify_product(context, field, 1 + below(few), length, 1 + below(few));
    certify_product(context, field, 1 + below(few), 1 + below(few), length);
}

typedef enum { DENSE, LOW_RANK, SPARSE, REPEATED_ROWS, LATE_START, FAMILIES } family;

/* Past the dense family, these make a search for pivots give up early and be repeated, and leave a
 * matrix's first rows and columns short of its rank. */
static void fill_family(ref_matrix a, family kind)
{
    const int64_t period = 1 + below(kind == LOW_RANK ? 70 : 150);
    const int64_t first_row = below(a.rows);
    const int64_t first_column = below(a.cols);
    for (int64_t row = 0; row < a.rows; row++) {
        if (kind == LOW_RANK && row >= period) {
            ref_copy_entries(a, row, 0, a, below(row), 0, a.cols);
            ref_add(ref_rows(a, row, 1), ref_rows(a, below(row), 1));
        } else if (kind == REPEATED_ROWS && row % period != 0) {
            ref_copy_entries(a, row, 0, a, row - 1, 0, a.cols);
        } else if (kind == SPARSE) {
            ref_clear(ref_rows(a, row, 1));
            ref_set(a, row, below(a.cols), field_random_nonzero(a.field, draw_key(), 0));
            ref_set(a, row, below(a.cols), 1);
        } else if (kind == LATE_START) {
            ref_matrix start = ref_rows(a, row, 1);
            start.cols = row < first_row ? first_column : first_column / 2;
            ref_clear(start);
        }
    }
}

/* A system, and its reduced form [R | Y] by the textbook's method. */
typedef struct {
    operand a, b;
    ref_matrix reduced, r;
    int64_t rank;
    int64_t *pivots;
    bool solvable;
} known_system;

static known_system make_system(ref_field field, int64_t m, int64_t n)
{
    known_system s = {.a = make_tight_operand(field, m, n),
                      .b = make_tight_operand(field, m, random_size(70))};
    fill_family(s.a.view, (family)below(FAMILIES));
    for (int64_t row = 0, keep = below(2); row < m && !keep; row++) {
        for (int64_t col = 0; col < s.b.view.cols; col++) {
            ref_set(s.b.view, row, col, ref_get(s.a.view, row, n - 1 - col % n));
        }
    }
    if (below(4) == 0) {
        /* A system that was solvable now fails in its last equation alone. */
        ref_set(s.b.view, m - 1, 0, ref_get(s.b.view, m - 1, 0) ^ 1);
    }
    s.reduced = ref_zeros(field, m, n + s.b.view.cols);
    ref_copy(s.reduced, 0, s.a.view);
    ref_copy(s.reduced, n, s.b.view);
    const int64_t joint_rank = ref_plain_reduce(s.reduced);
    s.r = s.reduced;
    s.r.cols = n;
    s.pivots = calloc((size_t)m, sizeof *s.pivots);
    while (s.rank < m && (s.pivots[s.rank] = ref_leading_column(s.r, s.rank, 0)) < n) {
        s.rank++;
    }
    s.solvable = s.rank == joint_rank;
    return s;
}

static void check_rref(assay_context *context, const known_system *s)
{
    const ref_matrix a = s->a.view;
    const operand r = make_tight_operand(a.field, a.rows, a.cols);
    const ref_matrix before = ref_clone(r.block);
    int64_t *pivots = calloc(2 * (size_t)a.rows, sizeof *pivots);
    int64_t *rows = pivots + a.rows;
    int64_t ranks[2] = {-1, -1};
    if (a.field.bits == 1) {
        assay_gf2_rref(context, bits_of(r), &ranks[0], pivots, rows, bits_of(s->a), 1);
        assay_gf2_rank(context, &ranks[1], bits_of(s->a), 1);
    } else {
        assay_gf256_rref(context, bytes_of(r), &ranks[0], pivots, rows, bytes_of(s->a), 1);
        assay_gf256_rank(context, &ranks[1], bytes_of(s->a), 1);
    }
    assert_int_equal(ranks[0], s->rank);
    assert_int_equal(ranks[1], s->rank);
    assert_result(r, before, ref_clone(s->r));
    const ref_matrix chosen = ref_zeros(a.field, s->rank, a.cols);
    for (int64_t i = 0; i < s->rank; i++) {
        assert_int_equal(pivots[i], s->pivots[i]);
        assert_in_range(rows[i], i ? rows[i - 1] + 1 : 0, a.rows - 1);
        ref_copy_entries(chosen, i, 0, a, rows[i], 0, a.cols);
    }
    assert_int_equal(ref_plain_reduce(chosen), s->rank);
    ref_free(chosen);
    free(pivots);
}

static void check_solution(assay_context *context, const known_system *s)
{
    const ref_matrix a = s->a.view;
    const operand x = make_tight_operand(a.field, a.cols, s->b.view.cols);
    const ref_matrix before = ref_clone(x.block);
    const ref_matrix expected = ref_zeros(a.field, a.cols, x.view.cols);
    for (int64_t i = 0; i < s->rank && s->solvable; i++) {
        ref_copy_entries(expected, s->pivots[i], 0, s->reduced, i, a.cols, x.view.cols);
    }
    assert_int_equal(
        a.field.bits == 1
            ? assay_gf2_solve(context, bits_of(x), NULL, bits_of(s->a), bits_of(s->b), 1)
            : assay_gf256_solve(context, bytes_of(x), NULL, bytes_of(s->a), bytes_of(s->b), 1),
        s->solvable ? ASSAY_OK : ASSAY_NO_SOLUTION);
    assert_result(x, before, expected);
}

static void check_nullspace(assay_context *context, const known_system *s)
{
    const ref_matrix a = s->a.view;
    const operand n = make_tight_operand(a.field, random_size(200), a.cols);
    const ref_matrix before = ref_clone(n.block);
    const ref_matrix expected = ref_zeros(a.field, n.view.rows, a.cols);
    for (int64_t col = 0, pivots = 0; col < a.cols && col - pivots < expected.rows; col++) {
        if (pivots < s->rank && s->pivots[pivots] == col) {
            pivots++;
            continue;
        }
        ref_set(expected, col - pivots, col, 1);
        for (int64_t i = 0; i < pivots; i++) {
            ref_set(expected, col - pivots, s->pivots[i], ref_get(s->r, i, col));
        }
    }
    int64_t nullity = -1;
    assert_int_equal(a.field.bits == 1
                         ? assay_gf2_nullspace(context, bits_of(n), &nullity, bits_of(s->a), 1)
                         : assay_gf256_nullspace(context, bytes_of(n), &nullity, bytes_of(s->a), 1),
                     ASSAY_OK);
    assert_int_equal(nullity, a.cols - s->rank);
    assert_result(n, before, expected);
}

static void check_elimination(assay_context *context, ref_field field, int64_t m, int64_t n)
{
    const known_system s = make_system(field, m, n);
    check_rref(context, &s);
    check_solution(context, &s);
    check_nullspace(context, &s);
    ref_free(s.reduced);
    free(s.pivots);
    release(s.a);
    release(s.b);
}

static void eliminates(assay_context *context, ref_field field)
{
    const int64_t few = random_size(field.bits == 1 ? 400 : 140);
    const int64_t many = few - 1 + random_size((field.bits == 1 ? 1 << 20 : 1 << 16) / few / 8);
    const bool wide = below(2);
    check_elimination(context, field, wide ? few : many, wide ? many : few);
}

/* Several blocks of rows and of columns; then the largest matrix that is reduced directly, and the
 * smallest that is not. */
static void eliminates_large(assay_context *context, ref_field field)
{
    const int64_t limit = field.bits == 1 ? 1024 : 256;
    check_elimination(context, field, 13000, 1 + below(80));
    check_elimination(context, field, 1 + below(20), 100000 / field.bits);
    check_elimination(context, field, limit, limit + below(100));
    check_elimination(context, field, limit + 1 + below(100), limit + 1);
}

static void for_each_method(void (*property)(assay_context *, ref_field), int rounds)
{
    static const ref_field fields[2] = {{1, 0x3}, {8, 0x187}};
    assay_context *context = assay_context_create();
    assert_int_equal(assay_gf256_set_polynomial(context, fields[1].polynomial), ASSAY_OK);
    const char *name = NULL;
    FOR_EACH_METHOD_OF(name, context, "gf2-mul", ASSAY_MEMORY_HOST)
    {
        if (strcmp(name, "cpu") == 0) {
            continue;
        }
        print_message("%s\n", name);
        for (int round = 0; round < 4 * rounds; round++) {
            assay_context_set_threads(context, round / 2 % 2 ? 3 : 1);
            property(context, fields[round % 2]);
        }
    }
    assay_context_destroy(context);
}

static void test_products(void **state)
{
    (void)state;
    for_each_method(multiplies, 60);
    for_each_method(multiplies_long, 1);
}

static void test_eliminations(void **state)
{
    (void)state;
    for_each_method(eliminates, 40);
    for_each_method(eliminates_large, 1);
}

/* Padding a thin operand to a kernel's tiles would make it many times its size. */
static void test_workspace_of_thin_shapes(void **state)
{
    (void)state;
    enum { LONG = 1 << 23, FEW = 2 };
    assay_context *context = assay_context_create();
    assay_context_set_threads(context, 1);
    const operand small = make_tight_operand(REF_GF2, FEW, FEW);
    const operand wide[2] = {make_tight_operand(REF_GF2, FEW, LONG),
                             make_tight_operand(REF_GF2, FEW, LONG)};
    int64_t rank = 0;
    multiply_operands(context, wide[0], small, wide[1], 0);
    multiply_operands(context, small, wide[0], wide[1], ASSAY_MUL_TRANSPOSE_B);
    assay_gf2_rref(context, bits_of(wide[0]), &rank, NULL, NULL, bits_of(wide[1]), 1);
    assert_int_equal(rank, FEW);
    assert_in_range(assay_context_workspace_bytes(context), 0, wide[0].block.cols);
    release(small);
    release(wide[0]);
    release(wide[1]);
    assay_context_destroy(context);
}

int main(void)
{
    start_drawing(13, ASSAY_MEMORY_HOST);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_products),
        cmocka_unit_test(test_eliminations),
        cmocka_unit_test(test_workspace_of_thin_shapes),
    };
    return RUN_TESTS(tests, NULL, NULL);
}
