/* Eigenvalues: the inputs that have broken other libraries, and the calls that `assay verify` does
 * not make, with every method of the device under test. */
#include "support/testing.h"

#include "formats/tridiagonal_file.h"
#include "reference/tridiag.h"
#include "support/memory.h"
#include "support/random.h"

#include <assay/tridiag.h>
#include <float.h>
#include <glob.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_N = 400 };

static assay_memory device;
static assay_context *context;

#define FOR_EACH_METHOD(name) FOR_EACH_METHOD_OF(name, context, "tridiag-eig", device)

static assay_tridiag doubles(const double *d, const double *e, int64_t n)
{
    return (assay_tridiag){ASSAY_F64, d, e, n, 1, n};
}

static void assert_spectrum(assay_tridiag t, const double *expected, double norm)
{
    const int bits = t.type == ASSAY_F64 ? 64 : 32;
    const char *method = NULL;
    FOR_EACH_METHOD (method) {
        double values[MAX_N];
        assert_int_equal(assay_tridiag_eig(context, values, NULL, t, 0, t.n, 0), ASSAY_OK);
        for (int64_t i = 0; i < t.n; i++) {
            assert_near(method, ref_real(values, bits, i), expected[i],
                        4 * (bits == 64 ? DBL_EPSILON : FLT_EPSILON) * norm);
        }
    }
}

static void test_hard_cases(void **state)
{
    (void)state;
    static const double zeros[MAX_N];
    assert_spectrum(doubles((double[]){-0.1}, NULL, 1), (double[]){-0.1}, 0);
    assert_spectrum(doubles((double[]){0, -2, 2}, zeros, 3), (double[]){-2, 0, 2}, 2);
    assert_spectrum((assay_tridiag){ASSAY_F32, (float[]){0, 0}, (float[]){3e-25F}, 2, 1, 2},
                    (double[]){-3e-25F, 3e-25F}, 3e-25);
    static const double scales[] = {1e160, 1e-160, 1e300, 1e-300};
    for (int i = 0; i < 4; i++) {
        const double s = scales[i];
        assert_spectrum(doubles((double[]){2 * s, 2 * s, 2 * s}, (double[]){s, s}, 3),
                        (double[]){s * (2 - M_SQRT2), 2 * s, s * (2 + M_SQRT2)}, 4 * s);
    }
    double ones[MAX_N];
    double clement[MAX_N];
    double spaced[MAX_N];
    for (int i = 0; i < MAX_N; i++) {
        ones[i] = 1;
        clement[i] = sqrt((i + 1.0) * (MAX_N - i - 1));
        spaced[i] = 2 * i - (MAX_N - 1);
    }
    assert_spectrum(doubles(ones, zeros, MAX_N), ones, 0);
    assert_spectrum(doubles(zeros, zeros, MAX_N), zeros, 0);
    assert_spectrum(doubles(zeros, clement, MAX_N), spaced, MAX_N);
}

static void test_not_finite(void **state)
{
    (void)state;
    const assay_tridiag t = {ASSAY_F64,
                             (double[]){1, NAN, 0, 1, 3, 0, 1, 1},
                             (double[]){1, 0, 0, 0, NAN, 0, INFINITY},
                             2,
                             3,
                             3};
    const char *method = NULL;
    FOR_EACH_METHOD (method) {
        double values[6];
        int64_t counts[6];
        assay_status statuses[3];
        assert_int_equal(assay_tridiag_eig(context, values, statuses, t, 0, 2, 0), ASSAY_OK);
        assert_memory_equal(statuses,
                            ((assay_status[]){ASSAY_NOT_FINITE, ASSAY_OK, ASSAY_NOT_FINITE}),
                            sizeof statuses);
        assert_true(isnan(values[0]) && isnan(values[1]) && isnan(values[4]) && isnan(values[5]));
        assert_near(method, values[3], 3, 12 * DBL_EPSILON);
        assert_int_equal(assay_tridiag_count(context, counts, NULL, t, (double[]){2, NAN}, 2),
                         ASSAY_NOT_FINITE);
        assert_memory_equal(counts, ((int64_t[]){-1, -1, 1, -1, -1, -1}), sizeof counts);
    }
}

static void test_ends_of_intervals(void **state)
{
    (void)state;
    const assay_tridiag t = doubles((double[]){2, 0, -1, 0, 5}, (double[]){0, 0, 0, 0}, 5);
    const char *method = NULL;
    FOR_EACH_METHOD (method) {
        int64_t counts[5];
        int64_t range[2];
        double values[4];
        assert_int_equal(assay_tridiag_count(context, counts, NULL, t,
                                             (double[]){-INFINITY, 0, 1e-300, 5, 1e308}, 5),
                         ASSAY_OK);
        assert_memory_equal(counts, ((int64_t[]){0, 1, 3, 4, 5}), sizeof counts);
        assert_int_equal(assay_tridiag_eig_between(context, values, 4, range, NULL, t, -1, 2, 0),
                         ASSAY_OK);
        assert_true(range[0] == 1 && range[1] == 3 && values[2] <= 2 && isnan(values[3]));
        assert_near(method, values[2], 2, 20 * DBL_EPSILON);
        assert_int_equal(
            assay_tridiag_eig_between(context, values, 1, range, NULL, t, 0, INFINITY, 0),
            ASSAY_OK);
        assert_true(range[0] == 3 && range[1] == 2);
        assert_int_equal(assay_tridiag_eig(context, values, NULL, t, 3, 3, 0), ASSAY_BAD_ARGUMENT);
        assert_int_equal(assay_tridiag_eig_between(context, values, 1, NULL, NULL, t, 1, 0, 0),
                         ASSAY_BAD_ARGUMENT);
    }
}

static double uniform(uint64_t key, int64_t index)
{
    return (double)random_below(key, index, 2001) / 1000 - 1;
}

static void test_random_intervals(void **state)
{
    (void)state;
    enum { BATCH = 3 };
    for (uint64_t key = 0; key < 12; key++) {
        const int64_t n = 1 + random_below(key, -1, MAX_N / BATCH);
        double d[MAX_N];
        double e[MAX_N];
        for (int64_t i = 0; i < BATCH * n; i++) {
            d[i] = uniform(key, 2 * i);
            e[i] = uniform(key, 2 * i + 1);
        }
        const double ends[] = {uniform(key, -2) - M_SQRT1_2, uniform(key, -2) + M_SQRT1_2};
        const char *method = NULL;
        FOR_EACH_METHOD (method) {
            double values[MAX_N];
            int64_t ranges[BATCH][2];
            const assay_tridiag t = {ASSAY_F64, d, e, n, BATCH, n};
            assert_int_equal(assay_tridiag_eig_between(context, values, n, ranges[0], NULL, t,
                                                       ends[0], ends[1], 0),
                             ASSAY_OK);
            for (int64_t b = 0; b < BATCH; b++) {
                const ref_tridiag exact = {n, d + b * n, e + b * n, .finite = true};
                int64_t below[2];
                ref_count_below(below, exact, ends, 2);
                assert_true(ranges[b][0] == below[0] && ranges[b][1] == below[1] - below[0]);
                for (int64_t i = 0; i < ranges[b][1]; i += 7) {
                    assert_true(
                        ref_exactly_near(exact, below[0] + i, values[b * n + i], 12 * DBL_EPSILON));
                    assert_false(ref_exactly_near(exact, below[0] + i, values[b * n + i] + 1e-13,
                                                  12 * DBL_EPSILON));
                }
            }
        }
    }
}

/* Off-diagonal entries of every size, between diagonal ones that are equal or nearly so, fall on
 * both sides of the tests for cutting a matrix. */
static void test_matrices_that_nearly_split(void **state)
{
    (void)state;
    for (uint64_t key = 0; key < 60; key++) {
        const int64_t n = 2 + random_below(key, -1, 150);
        const int least_binade = (int)random_below(key, -2, 40);
        double d[MAX_N];
        double e[MAX_N];
        double expected[MAX_N];
        for (int64_t i = 0; i < n; i++) {
            d[i] =
                floor(2 * uniform(key, 4 * i)) + ldexp(1, -(int)random_below(key, 4 * i + 1, 80));
            e[i] = ldexp(uniform(key, 4 * i + 2),
                         -least_binade - (int)random_below(key, 4 * i + 3, 30));
        }
        const ref_tridiag t = ref_tridiag_scaled(d, e, 64, n);
        assert_true(ref_stebz(expected, t, 0, n, DBL_EPSILON / 16));
        for (int64_t i = 0; i < n; i++) {
            expected[i] = ldexp(expected[i], t.exponent);
        }
        assert_spectrum(doubles(d, e, n), expected, ldexp(t.norm, t.exponent));
        ref_tridiag_free(t);
    }
}

/* The entries fall from 1 to 1e-290, past where their squares underflow. */
static void test_relative_accuracy(void **state)
{
    (void)state;
    enum { N = 30 };
    double d[N];
    double e[N];
    for (int i = 0; i < N; i++) {
        d[i] = pow(1e-10, i) * (1.5 + uniform(1, i) / 2);
        e[i] = pow(1e-10, i + 0.5) / 4;
    }
    const char *method = NULL;
    FOR_EACH_METHOD (method) {
        double values[N];
        assert_int_equal(
            assay_tridiag_eig(context, values, NULL, doubles(d, e, N), 0, N, 2 * DBL_MIN),
            ASSAY_OK);
        for (int i = 0; i < N; i++) {
            assert_true(ref_exactly_near((ref_tridiag){N, d, e, .finite = true}, i, values[i],
                                         4 * DBL_EPSILON * values[i] + 16 * DBL_MIN));
        }
    }
}

/* The second difference has the vectors sin(π·i·k/(n + 1)), whose first components are positive. */
static void test_vectors_by_value(void **state)
{
    (void)state;
    enum { N = 50, CAPACITY = 20 };
    double d[N];
    double e[N];
    for (int i = 0; i < N; i++) {
        d[i] = 2;
        e[i] = -1;
    }
    const char *method = NULL;
    FOR_EACH_METHOD (method) {
        double values[CAPACITY];
        double vectors[2][CAPACITY][N];
        double first[CAPACITY];
        int64_t range[2];
        for (int i = 0; i < 2; i++) {
            assert_int_equal(assay_tridiag_vectors_between(context, values, vectors[i], CAPACITY,
                                                           range, NULL, doubles(d, e, N), 1.01,
                                                           2.99, ASSAY_ALL_COMPONENTS),
                             strstr(method, "baseline") ? ASSAY_UNAVAILABLE : ASSAY_OK);
        }
        if (strstr(method, "baseline")) {
            continue;
        }
        assert_int_equal(assay_tridiag_vectors(context, values, first, NULL, doubles(d, e, N), 17,
                                               16, ASSAY_FIRST_COMPONENT),
                         ASSAY_OK);
        assert_true(range[0] == 17 && range[1] == 16 && isnan(vectors[0][16][0]) &&
                    isnan(vectors[0][CAPACITY - 1][N - 1]));
        assert_memory_equal(vectors[0], vectors[1], 16 * sizeof **vectors);
        for (int k = 0; k < 16; k++) {
            assert_near(method, first[k], vectors[0][k][0], DBL_EPSILON);
            for (int i = 0; i < N; i++) {
                assert_near(method, vectors[0][k][i],
                            sqrt(2.0 / (N + 1)) * sin(M_PI * (i + 1) * (k + 18) / (N + 1)), 1e-13);
            }
        }
    }
}

/* Identical blocks have the same eigenvalues, and each vector keeps to one of them. */
static void test_vectors_of_blocks(void **state)
{
    (void)state;
    const assay_tridiag t = doubles((double[]){1, 1, 1, 1}, (double[]){1, 0, 1}, 4);
    const char *method = NULL;
    FOR_EACH_METHOD (method) {
        double values[4];
        double z[4][4];
        if (strstr(method, "baseline")) {
            continue;
        }
        assert_int_equal(
            assay_tridiag_vectors(context, values, z, NULL, t, 0, 4, ASSAY_ALL_COMPONENTS),
            ASSAY_OK);
        for (int k = 0; k < 4; k++) {
            const int own = z[k][0] == 0 ? 2 : 0;
            assert_true(z[k][2 - own] == 0 && z[k][3 - own] == 0 && z[k ^ 1][own] == 0);
            assert_near(method, z[k][own], M_SQRT1_2, 4 * DBL_EPSILON);
            assert_near(method, z[k][own + 1], k < 2 ? -M_SQRT1_2 : M_SQRT1_2, 4 * DBL_EPSILON);
        }
        assert_int_equal(
            assay_tridiag_vectors(context, values, NULL, NULL, t, 0, 4, ASSAY_ALL_COMPONENTS),
            ASSAY_BAD_ARGUMENT);
    }
}

static void test_published_matrices(void **state)
{
    (void)state;
    if (!getenv("ASSAY_EXTERNAL_DATA")) {
        skip();
    }
    char *pattern = format_text("%s/tridiagonal/*.dat", getenv("ASSAY_EXTERNAL_DATA"));
    glob_t files;
    assert_int_equal(glob(pattern, 0, NULL, &files), 0);
    for (size_t f = 0; f < files.gl_pathc; f++) {
        tridiagonal_matrix m;
        failure why;
        assert_true(tridiagonal_file_read(&m, files.gl_pathv[f], &why));
        const ref_tridiag t = ref_tridiag_scaled(m.diagonal, m.off_diagonal, 64, m.n);
        double *expected = allocate(2 * (size_t)m.n, sizeof *expected);
        double *values = expected + m.n;
        assert_true(ref_stebz(expected, t, 0, m.n, DBL_EPSILON / 16));
        const char *method = NULL;
        FOR_EACH_METHOD (method) {
            const assay_status status = assay_tridiag_eig(
                context, values, NULL, doubles(m.diagonal, m.off_diagonal, m.n), 0, m.n, 0);
            assert_int_equal(status, m.n > 512 && strstr(method, "baseline") ? ASSAY_UNAVAILABLE
                                                                             : ASSAY_OK);
            for (int64_t i = 0; i < m.n && status == ASSAY_OK; i++) {
                assert_near(files.gl_pathv[f], ldexp(values[i], -t.exponent), expected[i],
                            4 * DBL_EPSILON * t.norm);
            }
        }
        free(expected);
        ref_tridiag_free(t);
        tridiagonal_matrix_free(&m);
    }
    globfree(&files);
    free(pattern);
}

int main(int argc, char **argv)
{
    device = device_under_test(argc, argv);
    context = assay_context_create();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_hard_cases),        cmocka_unit_test(test_not_finite),
        cmocka_unit_test(test_ends_of_intervals), cmocka_unit_test(test_random_intervals),
        cmocka_unit_test(test_relative_accuracy), cmocka_unit_test(test_published_matrices),
        cmocka_unit_test(test_vectors_by_value),  cmocka_unit_test(test_matrices_that_nearly_split),
        cmocka_unit_test(test_vectors_of_blocks),
    };
    const int status = RUN_TESTS(tests, NULL, NULL);
    assay_context_destroy(context);
    return status;
}
