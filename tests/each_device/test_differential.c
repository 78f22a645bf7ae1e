/* The library against the references, on random shapes, strides, scalings, methods and thread
 * counts.
 *
 * A trial follows from its seed alone. ASSAY_TRIALS says how many of each kind there are, and
 * ASSAY_SEED is the seed of the first. A failure prints the two values that repeat it. */
#include "support/operands.h"
#include "support/testing.h"

#include "reference/det.h"
#include "reference/lyra2.h"
#include "reference/tridiag.h"
#include "support/memory.h"

#include <assay/det.h>
#include <assay/lyra2.h>
#include <assay/tridiag.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { QUICK_TRIALS = 150 };

typedef struct {
    const char *problem;
    void (*trial)(assay_context *context, ref_field field);
    ref_field field;
} trial_kind;

static assay_memory device;
static int64_t first_seed, trials, running_seed;

/* From 0 to `most`, with each order of magnitude as likely as another. */
static int64_t size_up_to(int64_t most)
{
    return (int64_t)pow((double)most + 2, (double)below(1000) / 1000) - 1;
}

static double uniform(void)
{
    return ldexp((double)below(INT64_C(1) << 53), -52) - 1;
}

static void multiply(assay_context *context, ref_field field)
{
    const int64_t longest = field.bits == 1 ? 20000 : 3000;
    const int64_t most_work = field.bits == 1 ? 30000000 : 2000000;
    int64_t sides[3];
    do {
        for (int i = 0; i < 3; i++) {
            sides[i] = size_up_to(longest);
        }
    } while ((sides[0] + 8) * (sides[1] + 8) * (sides[2] + 8) > most_work);
    check_product(context, field, sides[0], sides[1], sides[2]);
}

/* Zero rows, repeated rows and zero columns, in shares that differ from matrix to matrix. */
static void lower_rank(ref_matrix m)
{
    for (int64_t left = size_up_to(m.rows); left > 0; left--) {
        const int64_t to = below(m.rows);
        const int64_t from = below(m.rows);
        for (int64_t col = 0; col < m.cols; col++) {
            ref_set(m, to, col, left % 2 ? ref_get(m, from, col) : 0);
        }
    }
    for (int64_t left = size_up_to(m.cols); left > 0; left--) {
        const int64_t col = below(m.cols);
        for (int64_t row = 0; row < m.rows; row++) {
            ref_set(m, row, col, 0);
        }
    }
}

static void reduce(assay_context *context, ref_field field)
{
    const int64_t longest = field.bits == 1 ? 2500 : 400;
    const int64_t rows = size_up_to(longest);
    const int64_t cols = size_up_to(longest);
    const int64_t count = 1 + size_up_to(longest * 100 / (rows + 16) / (cols + 16));
    const operand a = make_operand(field, count * rows, cols);
    const operand r = make_operand(field, count * rows, cols);
    int64_t *ranks = allocate((size_t)count * 2, sizeof *ranks);
    for (int64_t i = 0; i < count; i++) {
        lower_rank(ref_rows(a.view, i * rows, rows));
    }
    const ref_matrix before = ref_clone(r.block);
    const ref_matrix expected = ref_clone(a.view);
    for (int64_t i = 0; i < count; i++) {
        ranks[count + i] = ref_plain_reduce(ref_rows(expected, i * rows, rows));
    }
    operand one_of_a = a;
    operand one_of_r = r;
    one_of_a.view.rows = one_of_r.view.rows = rows;
    assert_int_equal(field.bits == 1 ? assay_gf2_rref(context, bits_of(one_of_r), ranks, NULL, NULL,
                                                      bits_of(one_of_a), count)
                                     : assay_gf256_rref(context, bytes_of(one_of_r), ranks, NULL,
                                                        NULL, bytes_of(one_of_a), count),
                     ASSAY_OK);
    assert_memory_equal(ranks, ranks + count, (size_t)count * sizeof *ranks);
    assert_result(r, before, expected);
    release(a);
    free(ranks);
}

/* Aligned for either type, and otherwise noise. */
static operand make_reals(int64_t count)
{
    return make_operand(REF_GF2, 1, 64 * count);
}

/* The exponents of the units of a matrix's rows or columns. */
static void draw_units(int *units, int64_t n, int widest)
{
    const int64_t pattern = below(5);
    const int64_t odd_one = below(n + 1);
    const int width = (int)size_up_to(widest) * (below(2) ? 1 : -1);
    for (int64_t i = 0; i < n; i++) {
        units[i] = pattern == 0   ? 0
                   : pattern == 1 ? (i == odd_one) * width
                   : pattern == 2 ? (int)below(2) * width
                   : pattern == 3 ? (int)(uniform() * width)
                                  : (int)(i * width / n);
    }
}

/* A shuffled diagonal, among entries of which some are zero and some tiny. */
static void fill_in_any_units(void *matrix, int bits, int64_t n, int64_t row_stride)
{
    const int widest = bits == 64 ? 300 : 35;
    int *units = allocate((size_t)n * 2, sizeof *units);
    draw_units(units, n, widest);
    draw_units(units + n, n, widest);
    const int64_t shift = below(n + 1);
    const int64_t kept_of_8 = below(9);
    for (int64_t i = 0; i < n; i++) {
        for (int64_t j = 0; j < n; j++) {
            const double noise = uniform() / sqrt((double)n);
            const double entry = (i + shift) % n == j   ? copysign(1, noise) + noise / 2
                                 : below(8) < kept_of_8 ? noise
                                 : below(2)             ? ldexp(noise, -(int)below(widest))
                                                        : 0;
            ref_set_real(matrix, bits, i * row_stride + j, ldexp(entry, units[i] + units[n + j]));
        }
    }
    free(units);
}

static void take_determinants(assay_context *context, ref_field field)
{
    (void)field;
    const int bits = below(2) ? 64 : 32;
    const int64_t n = size_up_to(below(20) ? 70 : 560);
    assay_matrices a = {bits == 64 ? ASSAY_F64 : ASSAY_F32, .n = n,
                        .row_stride = n + below(2) * below(5),
                        .batch = 1 + size_up_to(20000 / (n + 8) / (n + 8))};
    a.stride = n * a.row_stride + below(2) * below(5);
    const operand matrices = make_reals(a.batch * a.stride + 1);
    const operand signs = make_reals(a.batch);
    const operand logs = make_reals(a.batch);
    for (int64_t i = 0; i < a.batch; i++) {
        fill_in_any_units(matrices.view.data + i * a.stride * bits / 8, bits, n, a.row_stride);
    }
    a.data = address_of(matrices);
    assert_int_equal(assay_det_log(context, address_of(signs), address_of(logs), NULL, a),
                     ASSAY_OK);
    fetch(signs);
    fetch(logs);
    void *scratch = ref_det_scratch(n);
    for (int64_t i = 0; i < a.batch; i++) {
        const ref_det det = ref_det_bounded(scratch, matrices.view.data + i * a.stride * bits / 8,
                                            bits, n, a.row_stride);
        const double share = REF_DET_BOUND * det.unit / fabs(det.value);
        const double expected = log(fabs(det.value)) + det.exponent * M_LN2;
        const double rounding = 2 * (bits == 64 ? DBL_EPSILON : FLT_EPSILON) * fabs(expected);
        if (share <= REF_DET_WIDEST) {
            assert_near("sign", ref_real(signs.view.data, bits, i), copysign(1, det.value), 0);
            assert_near("log", ref_real(logs.view.data, bits, i), expected, share + rounding);
        }
    }
    free(scratch);
    release(matrices);
    release(signs);
    release(logs);
}

static void find_eigenvalues(assay_context *context, ref_field field)
{
    (void)field;
    const int bits = below(2) ? 64 : 32;
    const int64_t n = 1 + size_up_to(300);
    assay_tridiag t = {bits == 64 ? ASSAY_F64 : ASSAY_F32, .n = n, .batch = 1 + size_up_to(400 / n),
                       .stride = n + below(3)};
    const int64_t first = below(2) * below(n);
    const int64_t count = n - first - below(2) * below(n - first);
    const operand d = make_reals(t.batch * t.stride);
    const operand e = make_reals(t.batch * t.stride);
    const operand values = make_reals(t.batch * count);
    const int scale = (int)(uniform() * (bits == 64 ? 900 : 70));
    const int grading = 1 + (int)size_up_to(30);
    for (int64_t i = 0; i < t.batch * t.stride; i++) {
        ref_set_real(d.view.data, bits, i, ldexp(uniform(), scale - (int)below(grading)));
        ref_set_real(e.view.data, bits, i,
                     below(20) ? ldexp(uniform(), scale - (int)below(grading)) : 0);
    }
    t.diagonal = address_of(d);
    t.off_diagonal = address_of(e);
    assert_int_equal(assay_tridiag_eig(context, address_of(values), NULL, t, first, count, 0),
                     ASSAY_OK);
    fetch(values);
    double *expected = allocate((size_t)n, sizeof *expected);
    for (int64_t b = 0; b < t.batch; b++) {
        const int64_t at = b * t.stride * bits / 8;
        const ref_tridiag scaled = ref_tridiag_scaled(d.view.data + at, e.view.data + at, bits, n);
        assert_true(ref_stebz(expected, scaled, first, count, 0));
        for (int64_t i = 0; i < count; i++) {
            assert_near("eigenvalue",
                        ldexp(ref_real(values.view.data, bits, b * count + i), -scaled.exponent),
                        expected[i], 4 * (bits == 64 ? DBL_EPSILON : FLT_EPSILON) * scaled.norm);
        }
        ref_tridiag_free(scaled);
    }
    free(expected);
    release(d);
    release(e);
    release(values);
}

static assay_strings strings_of(operand m)
{
    return (assay_strings){address_of(m), m.view.cols, m.view.stride};
}

static void hash(assay_context *context, ref_field field)
{
    const assay_lyra2_parameters shape = {(assay_lyra2_version)(1 + below(3)), 1 + below(3),
                                          4 << below(3), 4 + size_up_to(12), 1 + size_up_to(200)};
    const int64_t batch = 1 + size_up_to(150);
    const operand passwords = make_operand(field, batch, size_up_to(60));
    const operand salts = make_operand(field, batch, size_up_to(60));
    const operand digests = make_operand(field, 1, batch * shape.length);
    const ref_matrix before = ref_clone(digests.block);
    const ref_matrix expected = ref_zeros(field, 1, batch * shape.length);
    for (int64_t i = 0; i < batch; i++) {
        assert_true(ref_lyra2(
            expected.data + i * shape.length, passwords.view.data + i * passwords.view.stride,
            salts.view.data + i * salts.view.stride,
            (ref_lyra2_shape){(int)shape.version, (uint64_t)shape.time, (uint64_t)shape.rows,
                              (uint64_t)shape.cols, (uint64_t)passwords.view.cols,
                              (uint64_t)salts.view.cols, (uint64_t)shape.length}));
    }
    assert_int_equal(assay_lyra2(context, address_of(digests), strings_of(passwords),
                                 strings_of(salts), batch, shape),
                     ASSAY_OK);
    assert_result(digests, before, expected);
    release(passwords);
    release(salts);
}

/* The GPU's baselines decline some shapes, and `assay verify` has them. */
static void choose_method(assay_context *context, const char *problem)
{
    enum { MAX_METHODS = 16 };
    const char *names[MAX_METHODS];
    int count = 0;
    const char *name = NULL;
    FOR_EACH_METHOD_OF(name, context, problem, device)
    {
        if (strcmp(name, "cuda-baseline") != 0) {
            names[count++] = name;
        }
    }
    assert_int_equal(assay_context_set_method(context, names[below(count)]), ASSAY_OK);
}

/* One context serves all the trials, so each finds the workspace that others left. */
static void test_kind(void **state)
{
    const trial_kind *kind = *state;
    assay_context *context = assay_context_create();
    for (running_seed = first_seed; running_seed < first_seed + trials; running_seed++) {
        start_drawing((uint64_t)running_seed, device);
        choose_method(context, kind->problem);
        assert_int_equal(assay_context_set_threads(context, (int)below(8)), ASSAY_OK);
        kind->trial(context, kind->field);
    }
    assay_context_destroy(context);
}

static int say_how_to_repeat(void **state)
{
    (void)state;
    if (running_seed < first_seed + trials) {
        print_error("to repeat it: ASSAY_SEED=%" PRId64 " ASSAY_TRIALS=1\n", running_seed);
    }
    return 0;
}

static int64_t setting(const char *name, int64_t preset)
{
    const char *text = getenv(name);
    char *end = NULL;
    const int64_t value = text ? strtoll(text, &end, 10) : preset;
    if (value < 1 || (text && *end)) {
        print_error("%s must be a positive whole number\n", name);
        exit(EXIT_FAILURE);
    }
    return value;
}

int main(int argc, char **argv)
{
    device = device_under_test(argc, argv);
    first_seed = setting("ASSAY_SEED", 1);
    trials = setting("ASSAY_TRIALS", QUICK_TRIALS);
    static trial_kind kinds[] = {
        {"gf2-mul", multiply, {1, 0x3}},     {"gf256-mul", multiply, {8, 0x11D}},
        {"gf2-rref", reduce, {1, 0x3}},      {"gf256-rref", reduce, {8, 0x11D}},
        {"det", .trial = take_determinants}, {"tridiag-eig", .trial = find_eigenvalues},
        {"lyra2", hash, {8, 0x11D}},
    };
    struct CMUnitTest tests[sizeof kinds / sizeof *kinds];
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        tests[i] =
            (struct CMUnitTest){kinds[i].problem, test_kind, .teardown_func = say_how_to_repeat,
                                .initial_state = &kinds[i]};
    }
    return RUN_TESTS(tests, NULL, NULL);
}
