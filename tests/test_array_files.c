/* Damaged .npy files, and a case's arrays on their way to a file and back. */
#include "formats/matrix_file.h"
#include "formats/tridiagonal_file.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define HEADER(type, shape) "{'descr': '" type "', 'fortran_order': False, 'shape': " shape "}"

static void save_npy(const char *header, const void *data, size_t length)
{
    FILE *file = fopen("a.npy", "w");
    fprintf(file, "%s%c%c%c%c%s", NPY_MAGIC, 1, 0, (int)strlen(header), 0, header);
    fwrite(data, 1, length, file);
    assert_int_equal(fclose(file), 0);
}

static assay_type type_of(int bits)
{
    return array_type(&(assay_array){.bits = bits});
}

static void assert_refused(int bits, exit_status status, const char *message)
{
    dense_matrix matrix;
    failure why = {0};
    assert_false(matrix_file_read(&matrix, "a.npy", type_of(bits), &why));
    assert_contains(why.message, message);
    assert_int_equal(why.status, status);
    assert_null(matrix.data);
}

static void npy_faults_are_named(void **state)
{
    (void)state;
    static const struct {
        int bits;
        const char *header, *data, *message;
    } faults[] = {
        {1, HEADER("|u1", "(2, 2)"), "\1\1\2\1", "a.npy: at [1, 0]: 2 is not in GF(2)"},
        {8, HEADER("|i1", "(2, 1, 1)"), "\1\xFF", "a.npy: at [1, 0, 0]: -1 is not in GF(256)"},
        {8, HEADER(">u2", "(1L,)"), "\1\1", "a.npy: at [0]: 257 is not in GF(256)"},
        {8, HEADER(">f2", "(1,)"), "\x3C\1", "1.0009765625 is not in GF(256)"},
        {8, HEADER(">f2", "(1,)"), "\x7C\1", "nan is not in GF(256)"},
        {32, HEADER(">f8", "(1,)"), "\x7F\1\1\1\1\1\1\1", "is too large for a float"},
        {8, HEADER("|u1", "(2, 2)"), "\1\1\1",
         "cut short: its header gives 4 bytes of data, but 3"},
        {8, HEADER("|u1", "(1,)"), "\1\1", "more than one array"},
        {8, HEADER("<f8", "(4294967296, 4294967296)"), "", "cut short"},
        {8, HEADER("|u1", "()"), "\1", "no dimensions"},
        {1, HEADER("|u1", "(1, 2, 1, 2)"), "\1\1\2\1", "at [0, 1, 0, 0]: 2 is not in GF(2)"},
        {8, HEADER("|u1", "(1, 1, 1, 1, 1, 1, 1, 1, 1)"), "\1", "too many dimensions"},
        {8, HEADER("|u1", "(-1,)"), "", "no valid 'shape'"},
        {64, HEADER("<c16", "(0,)"), "", "type is 'c16'"},
        {64, HEADER("|O", "(0,)"), "", "type is 'O'"},
        {64, "{'descr': [('a', '<f8')]}", "", "records"},
        {64, "{'descr': '<f8'}", "", "no valid 'fortran_order'"},
        {64, "{'descr': '", "", "no valid 'descr'"},
    };
    for (size_t i = 0; i < COUNT(faults); i++) {
        save_npy(faults[i].header, faults[i].data, strlen(faults[i].data));
        assert_refused(faults[i].bits, EXIT_BAD_INPUT, faults[i].message);
    }
    save_npy(HEADER("<f8", "(99999999999999999999, 0, 3)"), "", 0);
    assert_refused(64, EXIT_MACHINE_LACKS, "batch needs");
    for (off_t length = 20; length >= 0; length--) {
        assert_int_equal(truncate("a.npy", length), 0);
        assert_refused(64, EXIT_BAD_INPUT, length < 6 ? "numpy.save did not" : "ends within");
    }
}

/* The bytes between the rows are guard zones, and must come through untouched. */
static void arrays_come_back(void **state)
{
    (void)state;
    enum { BATCH = 3, ROWS = 2, COLS = 11, STRIDE = 96, GUARD = 0xA5 };
    static const int types[] = {1, 8, 32, 64};
    for (size_t t = 0; t < COUNT(types); t++) {
        _Alignas(double) uint8_t saved[BATCH * ROWS * STRIDE];
        _Alignas(double) uint8_t loaded[sizeof saved];
        memset(saved, GUARD, sizeof saved);
        memset(loaded, GUARD, sizeof loaded);
        assay_array array = {"A",
                             ASSAY_INPUT,
                             types[t],
                             BATCH * ROWS,
                             COLS,
                             STRIDE,
                             .data = saved,
                             .dimensions = 3,
                             .shape = {BATCH, ROWS, COLS}};
        dense_matrix view = dense_matrix_of(&array);
        for (int i = 0; i < BATCH * ROWS * COLS; i++) {
            dense_matrix_put(&view, i / COLS, i % COLS, types[t] == 1 ? i % 3 == 0 : i);
        }
        dense_matrix read;
        failure why;
        assert_true(matrix_file_write("b.npy", &view, &why));
        assert_true(matrix_file_read(&read, "b.npy", type_of(types[t]), &why));
        assert_true(read.is_batch && read.batch == BATCH && read.rows == ROWS && read.cols == COLS);
        array.data = loaded;
        view = dense_matrix_of(&array);
        dense_matrix_copy(&view, &read);
        assert_memory_equal(loaded, saved, sizeof saved);
        free(read.data);
    }
}

/* Entries of 0 and 1 reach every way in which two rows of two columns could pass for a square. */
static void tridiagonal_arrays_come_back(void **state)
{
    (void)state;
    unsigned short seed[3] = {4, 5, 6};
    for (int round = 0; round < 100; round++) {
        const int64_t n = round % 2 ? 2 : nrand48(seed) % 5;
        const int64_t batch = 1 + nrand48(seed) % 2;
        float entries[2][2][4];
        for (int i = 0; i < 16; i++) {
            entries[i / 8][i / 4 % 2][i % 4] = (float)(nrand48(seed) % 2);
        }
        const assay_array d = {"d", ASSAY_INPUT, 32, batch, n, 16, .data = entries[0]};
        const assay_array e = {"e", ASSAY_INPUT, 32, batch, n ? n - 1 : 0, 16, .data = entries[1]};
        tridiagonal_matrix read;
        failure why;
        assert_true(tridiagonal_file_write("t.npy", &d, &e, &why));
        assert_true(tridiagonal_file_read(&read, "t.npy", &why));
        assert_true(read.n == n && read.batch == batch);
        for (int64_t i = 0; i < batch * n; i++) {
            assert_true(read.diagonal[i] == entries[0][i / n][i % n]);
            assert_true(read.off_diagonal[i] == (i % n < n - 1 ? entries[1][i / n][i % n] : 0));
        }
        tridiagonal_matrix_free(&read);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(npy_faults_are_named),
        cmocka_unit_test(arrays_come_back),
        cmocka_unit_test(tridiagonal_arrays_come_back),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
