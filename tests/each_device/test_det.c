/* Determinants and inverses: the inputs that have broken other libraries, and the calls that `assay
 * verify` does not make, with every method of the device under test. */
#include "support/testing.h"

#include "device/gpu.h"
#include "reference/det.h"
#include "reference/inverse.h"
#include "support/memory.h"
#include "support/random.h"

#include <assay/det.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { MAX_BATCH = 100 };

/* One or two for each way in which a device holds a matrix. */
static const int64_t SIZES[] = {1, 2, 3, 4, 8, 9, 16, 21, 32, 37, 48, 63, 96, 128, 140, 200};
enum { SIZE_COUNT = sizeof SIZES / sizeof *SIZES };

static assay_memory device;
static assay_context *context;

#define FOR_EACH_METHOD(name) FOR_EACH_METHOD_OF(name, context, "det", device)

static int bits_of(assay_real type)
{
    return type == ASSAY_F64 ? 64 : 32;
}

static assay_matrices gapless(assay_real type, const void *data, int64_t n, int64_t batch)
{
    return (assay_matrices){type, data, n, n, batch, n * n};
}

/* Every matrix of the batch has this determinant. */
static void assert_det(assay_matrices a, double expected, double distance)
{
    const char *method = NULL;
    FOR_EACH_METHOD (method) {
        double values[MAX_BATCH];
        assert_int_equal(assay_det(context, values, NULL, a), ASSAY_OK);
        for (int64_t i = 0; i < a.batch; i++) {
            assert_near(method, ref_real(values, bits_of(a.type), i), expected, distance);
        }
    }
}

static void assert_log(assay_matrices a, double sign, double logarithm, double distance)
{
    const char *method = NULL;
    FOR_EACH_METHOD (method) {
        double found[2];
        assert_int_equal(assay_det_log(context, &found[0], &found[1], NULL, a), ASSAY_OK);
        assert_near(method, ref_real(&found[0], bits_of(a.type), 0), sign, 0);
        assert_near(method, ref_real(&found[1], bits_of(a.type), 0), logarithm, distance);
    }
}

static void test_hard_cases(void **state)
{
    (void)state;
    assert_det(gapless(ASSAY_F64, (double[]){0, 1, 1, 0}, 2, 1), -1, 0);
    assert_det(gapless(ASSAY_F64, (double[]){1e-8, 0, 0, 1e8}, 2, 1), 1, 2 * DBL_EPSILON);
    assert_det(gapless(ASSAY_F32, (float[]){3e-6F, 80, 80, 80, 2, 5, 80, 7, 1}, 3, 1), 57600, 0.1);
    const float spread[16] = {[0] = 1e25F, [5] = 1e25F, [10] = 1e-10F, [15] = 1e-10F};
    assert_det(gapless(ASSAY_F32, spread, 4, 1), 1e30, 1e24);
    assert_det(gapless(ASSAY_F64, (double[9]){[0] = 2, [4] = 2, [8] = 2}, 3, 1), 8, 0);
    const float d = 30004.5F;
    const float e = 30000.25F;
    assert_det(gapless(ASSAY_F32, (float[]){d, e, e, e, d, e, e, e, d}, 3, 1), 1625715, 16257);
    assert_log(gapless(ASSAY_F64, (double[]){-0.02}, 1, 1), -1, log(0.02), 8 * DBL_EPSILON);
    assert_log(gapless(ASSAY_F64, (double[]){1, 2, 2, 4}, 2, 1), 0, -INFINITY, 0);
    assert_det(gapless(ASSAY_F64, NULL, 0, 3), 1, 0);
    assert_log(gapless(ASSAY_F32, NULL, 0, 1), 1, 0, 0);
}

/* The last column is in larger units, and the first row misses it. The corner is set among ones,
 * for each way of holding a matrix, and then transposed. */
static void test_one_line_in_larger_units(void **state)
{
    (void)state;
    static const double corner[4][4] = {{1, 1, 1, 0}, {1, 2, 0, 1}, {1, 0, 3, 2}, {2, 1, 1, 1}};
    for (int trial = 0; trial < 4 * (SIZE_COUNT + 1); trial++) {
        const int64_t n = trial / 4 < SIZE_COUNT ? SIZES[trial / 4] + 3 : 530;
        const assay_real type = trial % 2 ? ASSAY_F32 : ASSAY_F64;
        const double unit = type == ASSAY_F64 ? 1e20 : 1e9;
        void *a = allocate((size_t)(n * n), sizeof(double));
        for (int64_t i = 0; i < n; i++) {
            for (int64_t j = 0; j < n; j++) {
                const double entry = i >= 4 || j >= 4 ? i == j
                                     : i + j == 0     ? (type == ASSAY_F64 ? 1e-17 : 1e-8)
                                                      : corner[i][j] * (j == 3 ? unit : 1);
                ref_set_real(a, bits_of(type), trial % 4 < 2 ? i * n + j : j * n + i, entry);
            }
        }
        assert_det((assay_matrices){type, a, n, n, 3, 0}, 9 * unit,
                   unit * (type == ASSAY_F64 ? 1e-13 : 1e-4));
        free(a);
    }
}

/* A stride of 0 repeats one matrix. */
static void test_subnormal_and_singular(void **state)
{
    (void)state;
    for (int64_t batch = 1; batch <= MAX_BATCH; batch++) {
        assert_det((assay_matrices){ASSAY_F32, (float[]){1e-41F, 1e-41F, 0, 0}, 2, 2, batch, 0}, 0,
                   0);
    }
}

static void test_equal_entries(void **state)
{
    (void)state;
    for (int i = 1; i < SIZE_COUNT; i++) {
        const int64_t n = SIZES[i];
        double *a = allocate((size_t)(n * n), sizeof *a);
        for (int64_t at = 0; at < n * n; at++) {
            a[at] = 0.7;
        }
        assert_det(gapless(ASSAY_F64, a, n, 1), 0, DBL_EPSILON);
        free(a);
    }
}

static void test_overflow(void **state)
{
    (void)state;
    const int64_t n = 400;
    double *a = allocate((size_t)(n * n), sizeof *a);
    for (int64_t i = 0; i < n; i++) {
        a[i * n + i] = 10;
    }
    assert_det(gapless(ASSAY_F64, a, n, 1), INFINITY, 0);
    assert_log(gapless(ASSAY_F64, a, n, 1), 1, 400 * M_LN10, 1e-12);
    free(a);
}

static int64_t span(assay_matrices a)
{
    return (a.batch - 1) * a.stride + (a.n - 1) * a.row_stride + a.n;
}

/* Fills the view with well-conditioned matrices whose rows are shuffled, and its gaps with NaN. It
 * starts `skew` entries into the block that is returned. */
static void *fill(assay_matrices *a, int64_t skew, uint64_t key)
{
    const int bits = bits_of(a->type);
    const size_t bytes = (size_t)((skew + span(*a)) * bits / 8);
    char *block = memset(allocate(bytes, 1), 0xFF, bytes);
    for (int64_t b = 0; b < a->batch; b++) {
        int64_t *order = random_order(random_word(key, -1 - b), a->n);
        for (int64_t i = 0; i < a->n * a->n; i++) {
            const int64_t at = skew + b * a->stride + i / a->n * a->row_stride + i % a->n;
            const double noise = random_signed(random_word(key, at)) / (2 * (double)a->n);
            ref_set_real(block, bits, at, noise + (order[i / a->n] == i % a->n));
        }
        free(order);
    }
    a->data = block + skew * bits / 8;
    return block;
}

static void assert_right(const char *method, const void *values, assay_matrices a, int64_t index)
{
    const int bits = bits_of(a.type);
    void *scratch = ref_det_scratch(a.n);
    const ref_det det = ref_det_bounded(scratch, (const char *)a.data + index * a.stride * bits / 8,
                                        bits, a.n, a.row_stride);
    assert_near(method, ref_real(values, bits, index), ldexp(det.value, det.exponent),
                ldexp(REF_DET_BOUND * det.unit, det.exponent));
    free(scratch);
}

/* For the matrices of `fill`, whose κ₁ is under 9. Signs and logarithms are left out. */
static void assert_inverses(const char *method, assay_matrices given, assay_matrices a,
                            const assay_status *expected)
{
    if (strcmp(method, "cpu-baseline") == 0) {
        return;
    }
    const int bits = bits_of(a.type);
    const double unit = (double)a.n * (bits == 64 ? DBL_EPSILON : FLT_EPSILON);
    char *inverses = allocate((size_t)(a.batch * a.n * a.n), sizeof(double));
    void *scratch = ref_inverse_scratch(a.n);
    assay_status statuses[MAX_BATCH];
    assert_int_equal(assay_inverse(context, inverses, NULL, NULL, statuses, given), ASSAY_OK);
    for (int64_t i = 0; i < a.batch; i++) {
        const ref_view matrix = {(const char *)a.data + i * a.stride * bits / 8, bits, a.n,
                                 a.row_stride};
        const char *inverse = inverses + i * a.n * a.n * bits / 8;
        assert_int_equal(statuses[i], expected ? expected[i] : ASSAY_OK);
        if (statuses[i] == ASSAY_OK) {
            assert_near(method, ref_inverse_error(scratch, matrix, inverse, unit), 0, 10);
        }
        for (int64_t at = 0; statuses[i] != ASSAY_OK && at < a.n * a.n; at++) {
            assert_true(isnan(ref_real(inverse, bits, at)));
        }
    }
    free(scratch);
    free(inverses);
}

/* On the GPU the matrices are put there first, or the library's copy would be aligned. */
static void test_strides_and_alignment(void **state)
{
    (void)state;
    for (int trial = 0; trial < 6 * SIZE_COUNT; trial++) {
        const uint64_t key = random_word(1, trial);
        const int64_t n = SIZES[trial / 6];
        const int gaps = trial % 3;
        assay_matrices a = gapless(trial % 2 ? ASSAY_F32 : ASSAY_F64, NULL, n,
                                   1 + random_below(key, -1, 2 + 98 / n));
        a.row_stride += gaps == 2;
        a.stride = n * a.row_stride + (gaps ? 3 : 0);
        const int64_t skew = 1 + random_below(key, -2, 4);
        const int64_t size = bits_of(a.type) / 8;
        char *block = fill(&a, skew, key);
        assay_matrices given = a;
        char *copy = NULL;
        if (device == ASSAY_MEMORY_CUDA) {
            copy = gpu_allocate((size_t)((skew + span(a)) * size));
            gpu_copy(copy, block, (size_t)((skew + span(a)) * size));
            assert_null(gpu_wait());
            given.data = copy + skew * size;
        }
        const char *method = NULL;
        FOR_EACH_METHOD (method) {
            double values[MAX_BATCH];
            assert_int_equal(assay_det(context, values, NULL, given), ASSAY_OK);
            for (int64_t i = 0; i < a.batch; i++) {
                assert_right(method, values, a, i);
            }
            assert_inverses(method, given, a, NULL);
        }
        if (copy) {
            gpu_free(copy);
        }
        free(block);
    }
}

static void test_bad_matrices_keep_to_themselves(void **state)
{
    (void)state;
    static const assay_status expected[] = {ASSAY_OK,       ASSAY_NOT_FINITE, ASSAY_OK,
                                            ASSAY_SINGULAR, ASSAY_NOT_FINITE, ASSAY_OK};
    enum { BATCH = sizeof expected / sizeof *expected };
    for (int trial = 0; trial < 2 * SIZE_COUNT; trial++) {
        const int64_t n = SIZES[trial / 2];
        const uint64_t key = random_word(2, trial);
        assay_matrices a = gapless(trial % 2 ? ASSAY_F32 : ASSAY_F64, NULL, n, BATCH);
        const int bits = bits_of(a.type);
        void *block = fill(&a, 0, key);
        ref_set_real(block, bits, a.stride + random_below(key, -1, n * n), NAN);
        ref_set_real(block, bits, 4 * a.stride + random_below(key, -2, n * n), -INFINITY);
        for (int64_t row = 0; row < n; row++) {
            ref_set_real(block, bits, 3 * a.stride + row * n + random_below(key, -3, n), 0);
        }
        const char *method = NULL;
        FOR_EACH_METHOD (method) {
            double values[BATCH];
            assay_status statuses[BATCH];
            assert_int_equal(assay_det(context, values, statuses, a), ASSAY_OK);
            assert_memory_equal(statuses, expected, sizeof expected);
            for (int i = 0; i < BATCH; i++) {
                if (expected[i] == ASSAY_OK) {
                    assert_right(method, values, a, i);
                }
            }
            assert_true(isnan(ref_real(values, bits, 1)) && isnan(ref_real(values, bits, 4)));
            assert_near(method, ref_real(values, bits, 3), 0, 0);
            assert_inverses(method, a, a, expected);
        }
        free(block);
    }
}

/* Rows are dropped as they are used up, and the one with the NaN must not be among them. */
static void test_nan_in_a_singular_matrix(void **state)
{
    (void)state;
    for (int trial = 0; trial < 2 * SIZE_COUNT; trial++) {
        const int64_t n = SIZES[trial / 2];
        double *a = allocate((size_t)(n * n), sizeof *a);
        a[trial % 2 ? n * n - 1 : n - 1] = NAN;
        const char *method = NULL;
        FOR_EACH_METHOD (method) {
            assay_status status = ASSAY_OK;
            assert_int_equal(assay_det(context, &(double){0}, &status, gapless(ASSAY_F64, a, n, 1)),
                             ASSAY_OK);
            assert_int_equal(status, ASSAY_NOT_FINITE);
        }
        free(a);
    }
}

static bool device_can_hold(size_t bytes)
{
    void *block = device == ASSAY_MEMORY_CUDA ? gpu_allocate(bytes) : NULL;
    if (block) {
        gpu_free(block);
    }
    return block || device == ASSAY_MEMORY_HOST;
}

/* Only the pages of the two matrices take any memory on the host. */
static void test_offsets_beyond_32_bits(void **state)
{
    (void)state;
    const int64_t stride = (INT64_C(1) << 31) + 4;
    const size_t bytes = (size_t)(stride + 4) * sizeof(float);
    float *a = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (a == MAP_FAILED || !device_can_hold(bytes)) {
        skip();
        return;
    }
    memcpy(a, (float[]){2, 1, 1, 3}, 4 * sizeof *a);
    memcpy(a + stride, (float[]){0, 5, -1, 0}, 4 * sizeof *a);
    assert_det((assay_matrices){ASSAY_F32, a, 2, 2, 2, stride}, 5, 0);
    munmap(a, bytes);
}

static void test_bad_arguments(void **state)
{
    (void)state;
    static const double a[8];
    static const struct {
        assay_matrices a;
        const char *cause;
    } refusals[] = {
        {{(assay_real)7, a, 2, 2, 1, 4}, "type"},
        {{ASSAY_F64, a, -1, 2, 1, 4}, "n is"},
        {{ASSAY_F64, a, 2, 2, -1, 4}, "the batch is"},
        {{ASSAY_F64, a, 2, 1, 1, 4}, "row stride is 1"},
        {{ASSAY_F64, a, 2, 2, 2, -4}, "negative"},
        {{ASSAY_F64, a, 2, 2, 2, INT64_MAX}, "larger than any memory"},
        {{ASSAY_F64, NULL, 2, 2, 1, 4}, "NULL"},
    };
    double values[2];
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        assert_int_equal(assay_det(context, values, NULL, refusals[i].a), ASSAY_BAD_ARGUMENT);
        assert_contains(assay_context_message(context), refusals[i].cause);
    }
    assert_int_equal(assay_det_log(context, NULL, values, NULL, gapless(ASSAY_F64, a, 2, 1)),
                     ASSAY_BAD_ARGUMENT);
    double inverse[4];
    assert_int_equal(
        assay_inverse(context, inverse, values, NULL, NULL, gapless(ASSAY_F64, a, 2, 1)),
        ASSAY_BAD_ARGUMENT);
    assert_int_equal(assay_inverse(context, NULL, NULL, NULL, NULL, gapless(ASSAY_F64, a, 2, 1)),
                     ASSAY_BAD_ARGUMENT);
    assert_int_equal(assay_det(context, NULL, NULL, gapless(ASSAY_F64, NULL, 2, 0)), ASSAY_OK);
}

int main(int argc, char **argv)
{
    device = device_under_test(argc, argv);
    context = assay_context_create();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_hard_cases),
        cmocka_unit_test(test_one_line_in_larger_units),
        cmocka_unit_test(test_subnormal_and_singular),
        cmocka_unit_test(test_equal_entries),
        cmocka_unit_test(test_overflow),
        cmocka_unit_test(test_strides_and_alignment),
        cmocka_unit_test(test_bad_matrices_keep_to_themselves),
        cmocka_unit_test(test_nan_in_a_singular_matrix),
        cmocka_unit_test(test_offsets_beyond_32_bits),
        cmocka_unit_test(test_bad_arguments),
    };
    const int status = RUN_TESTS(tests, NULL, NULL);
    assay_context_destroy(context);
    return status;
}
