/* Tridiagonal matrix files. The tests work in a scratch folder, on files that they write. */
#include "formats/tridiagonal_file.h"
#include "support/memory.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>

#define MARKET "%%MatrixMarket matrix "
#define GENERAL MARKET "coordinate real general\n"
#define SYMMETRIC MARKET "coordinate real symmetric\n"

typedef struct {
    const char *content;
    const char *expected; /* the rows, as "2 -1/3 0", or how the message goes on after "FILE:" */
} example;

static tridiagonal_matrix load(const char *path)
{
    tridiagonal_matrix matrix;
    failure why = {0};
    const bool loaded = tridiagonal_file_read(&matrix, path, &why);
    assert_string_equal(why.message, "");
    assert_true(loaded);
    return matrix;
}

static void release(tridiagonal_matrix matrix)
{
    tridiagonal_matrix_free(&matrix);
}

static void assert_all_read(const char *path, const example *examples, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        write_text(path, examples[i].content);
        const tridiagonal_matrix matrix = load(path);
        char found[256] = "";
        FILE *stream = fmemopen(found, sizeof found, "w");
        for (int64_t row = 0; row < matrix.n; row++) {
            fprintf(stream, "%s%g %g", row ? "/" : "", matrix.diagonal[row],
                    matrix.off_diagonal[row]);
        }
        fclose(stream);
        release(matrix);
        assert_string_equal(found, examples[i].expected);
    }
}

static void assert_refused(const char *path, example faulty, exit_status status)
{
    write_text(path, faulty.content);
    tridiagonal_matrix matrix;
    failure why = {0};
    const bool loaded = tridiagonal_file_read(&matrix, path, &why);
    char *expected = format_text("%s:%s", path, faulty.expected);
    assert_contains(why.message, expected);
    free(expected);
    assert_false(loaded);
    assert_int_equal(why.status, status);
    assert_null(matrix.diagonal);
    assert_null(matrix.off_diagonal);
}

static void assert_all_refused(const char *path, const example *examples, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        assert_refused(path, examples[i], EXIT_BAD_INPUT);
    }
}

static void numbers_read_as_c_and_fortran_write_them(void **state)
{
    (void)state;
    static const example examples[] = {
        {"1.0D+00 -3.9-101\n.5+101 2d1\n0x1.dp1", "1 -3.9e-101/5e+100 20/3.625 0"},
        {"+inf -Infinity\nNaN 1e-400\n4.9e-324", "inf -inf/nan 0/4.94066e-324 0"},
    };
    static const example faults[] = {
        {"1e309 0\n", "1: 1e309 is too large for a double (column 1)"},
        {"1 -1.0+309\n1\n", "1: -1.0+309 is too large for a double (column 2)"},
        {"1-101 0\n", "1: '1-101' is not a number"},
        {"1.5-2 0\n", "1: '1.5-2' is not a number"},
        {"1.0D 0\n", "1: '1.0D' is not a number"},
        {"1.234,5;0\n", "1: '1.234,5' is not a number"},
    };
    assert_all_read("t.txt", examples, COUNT(examples));
    assert_all_refused("t.txt", faults, COUNT(faults));
}

static void stcollection_reads_under_any_name(void **state)
{
    (void)state;
    static const example examples[] = {
        {"  2 \n 1  2.0E+000 -1.0D0\n 2  3.0 0.0\n", "2 -1/3 0"},
        {"# a\r\n\r\n2 # n\r\n7\t2\t-1\r\n7\t3\t9", "2 -1/3 0"},
        {"1\n1 5 0\n", "5 0"},
    };
    assert_all_read("T.dat", examples, COUNT(examples));
    assert_all_read("T", examples, COUNT(examples));
}

static void stcollection_faults_are_named(void **state)
{
    (void)state;
    static const example examples[] = {
        {"5\n", "1: the file ends after 0 of the 5 rows given on line 1"},
        {"999999999999999\n1 2 3\n", "2: the file ends after 1 of the 999999999999999 rows"},
        {"1\n1 2 3\n2 2 0\n", "3: more rows than the 1 given on line 1"},
        {"2\n1 2 3\n2 2", "3: expected an index, a diagonal and an off-diagonal, found 2"},
        {"2\n1 2 3 4\n", "2: expected an index, a diagonal and an off-diagonal, found 4"},
        {"2\n1 2 x\n", "2: 'x' is not a number"},
        {"3\n2 -1 0\n-1 3 5\n0 5 4\n", "2: 2 is not this row's index; if this is a whole 3 x 3"},
        {"2.5\n", "1: expected the number of rows in plain digits"},
    };
    assert_all_refused("T.DAT", examples, COUNT(examples));
}

static void columns_read_as_people_save_them(void **state)
{
    (void)state;
    static const example examples[] = {
        {"2 -1\n3\n\n# end\n", "2 -1/3 0"},
        {"2 -1\n3 0\n", "2 -1/3 0"},
        {"Title\n\"d\",\"e\"\r\n\"2\", \"-1\" # a\r\n3,\r\n,\r\n", "2 -1/3 0"},
        {"d;e\n2,5;-1\n3,5\n", "2.5 -1/3.5 0"},
        {"\t2\t-1\n\t3\t\n", "2 -1/3 0"},
        {"d,e\n5,\n", "5 0"},
        {"5 0\n", "5 0"},
        {",0,1\n0,2.0,-1.0\n1,3.0,\n", "2 -1/3 0"},
        {"0 1\n1\n", "0 1/1 0"},
        {"2 -1\n-1 3\n", "2 -1/3 0"},
        {"2 -1 0\n-1 3 5\n0 5 4\n", "2 -1/3 5/4 0"},
    };
    assert_all_read("t.csv", examples, COUNT(examples));
    assert_all_read("t.dat", examples, COUNT(examples));
    assert_all_read("t.txt", &(example){"5\n", "5 0"}, 1);
}

static void column_faults_are_named(void **state)
{
    (void)state;
    static const example examples[] = {
        {"", "1: the file is empty"},
        {"2 1\n3 4\n\n# end\n", "2: the last row's off-diagonal 4 is ambiguous"},
        {"2 1\n3 nan\n", "2: the last row's off-diagonal nan is ambiguous"},
        {"2 1\n3\n\n4\n", "2: this row has 1 entry, but the row on line 1 has 2"},
        {"2,1\n3,\n4,0\n", "2: the cell in column 2 is empty"},
        {"2,\n3,1\n", "1: the cell in column 2 is empty"},
        {"d,e\n2,\n3,\n", "2: the cell in column 2 is empty"},
        {"2\n3\n4\n", " expected a square matrix, or its diagonal and off-diagonal as two columns"},
        {"1 2 1\n2 3 0\n", " expected a square matrix, or its diagonal and off-diagonal as two"},
        {"1 2 3\n2 1 0\n3 0 1\n", " the entry (1, 3) is 3, so the matrix is not tridiagonal"},
        {"1 2 0\n2 1 4\n0 5 1\n", " the matrix is not symmetric: the entry (3, 2) is 5, but its"},
        {"1 2 0\n2 1 0\n0 0\n", "3: this row has 2 entries"},
        {",d\n0,2\n1,\n", "3: the cell in column 2 is empty"},
        {"2.5\t1,000\n3\n", "1: 1,000 is ambiguous"},
    };
    assert_all_refused("t.txt", examples, COUNT(examples));
}

static void matrix_market_reads_every_kind(void **state)
{
    (void)state;
    static const example examples[] = {
        {GENERAL "3 3 5\n1 2 -1\n3 3 4\n3 1 0\n2 1 -1.0\n2 3 0\n", "0 -1/0 0/4 0"},
        {GENERAL "2 2 2\n1 2 nan\n2 1 nan\n", "0 nan/0 0"},
        {SYMMETRIC "3 3 3\n1 1 2.5\n2 1 -1\n2 3 7\n", "2.5 -1/0 7/0 0"},
        {SYMMETRIC "0 0 0\n", ""},
        {MARKET "coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n", "0 1/1 0"},
        {MARKET "array integer general\n2 2\n2\n-1\n-1\n3\n", "2 -1/3 0"},
        {MARKET "array real symmetric\n3 3\n1\n2\n0\n3\n4\n5\n", "1 2/3 4/5 0"},
    };
    assert_all_read("any-name", examples, COUNT(examples));
}

static void matrix_market_faults_are_named(void **state)
{
    (void)state;
    static const example examples[] = {
        {"2 1\n3 0\n", "1: a Matrix Market file must begin"},
        {GENERAL "2 3 0\n", "2: the matrix must be square, not 2 x 3"},
        {GENERAL "3 3 1\n1 3 .5\n", "3: the entry (1, 3) is .5, so the matrix is not tridiagonal"},
        {SYMMETRIC "3 3 1\n3 1 nan\n", "3: the entry (3, 1) is nan, so the matrix is not tri"},
        {GENERAL "2 2 3\n2 1 4\n1 2 5\n1 1 1\n",
         "4: the matrix is not symmetric: the entry (1, 2) is 5, but (2, 1) is 4 on line 3"},
        {GENERAL "2 2 2\n2 1 4\n1 1 1\n",
         "3: the matrix is not symmetric: the entry (2, 1) is 4, but (1, 2) is not given"},
        {MARKET "array real general\n2 2\n1\nnan\n3\n4\n", "5: the matrix is not symmetric"},
        {MARKET "array real skew-symmetric\n2 2\n1\n", "3: the entry (2, 1) is 1, so a skew"},
        {GENERAL "2 2 2\n1 1 0\n1 1 1\n", "4: the entry (1, 1) is repeated"},
        {SYMMETRIC "2 2 2\n2 1 1\n1 2 1\n", "4: the entry (1, 2) is repeated, counting its mirror"},
        {SYMMETRIC "2 2 2\n2 1 1\n", "3: the file ends after 1 of the 2 entries"},
        {SYMMETRIC "2 2 1\n2 1 1e999\n", "3: 1e999 is too large for a double"},
    };
    assert_all_refused("t.mtx", examples, COUNT(examples));
}

static void memory_follows_the_band(void **state)
{
    (void)state;
    write_text("long.mtx", SYMMETRIC "2000000 2000000 1\n2000000 1999999 7\n");
    const tridiagonal_matrix matrix = load("long.mtx");
    assert_int_equal(matrix.n, 2000000);
    assert_true(matrix.off_diagonal[matrix.n - 2] == 7);
    release(matrix);
    const example huge = {GENERAL "9223372036854775807 9223372036854775807 0\n",
                          "2: a tridiagonal matrix of 9223372036854775807 rows needs"};
    assert_refused("huge.mtx", huge, EXIT_MACHINE_LACKS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_read_as_c_and_fortran_write_them),
        cmocka_unit_test(stcollection_reads_under_any_name),
        cmocka_unit_test(stcollection_faults_are_named),
        cmocka_unit_test(columns_read_as_people_save_them),
        cmocka_unit_test(column_faults_are_named),
        cmocka_unit_test(matrix_market_reads_every_kind),
        cmocka_unit_test(matrix_market_faults_are_named),
        cmocka_unit_test(memory_follows_the_band),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
