/* Every file in $ASSAY_EXTERNAL_DATA gives its known answer, as it is and gzipped. */
#include "support/testing.h"

#include "formats/matrix_file.h"
#include "formats/tridiagonal_file.h"
#include "support/memory.h"
#include "support/statistics.h"

#include <float.h>
#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* In units of ε·‖T‖₁. Some published eigenvalues are off by half of this. */
enum { PUBLISHED_ACCURACY = 60 };

/* Gives the answer for the file as it is, which must also be that for its gzipped bytes on standard
 * input, where no name tells their format. */
static const char *run_both_ways(const char *operation, const char *path)
{
    setenv("FILE", path, 1);
    run_shell("gzip -c \"$FILE\" >piped.gz");
    char *command = format_text("run %s - <piped.gz", operation);
    char *piped = format_text("%s", run_assay(0, command).out);
    free(command);
    command = format_text("run %s \"$FILE\" --check", operation);
    const char *answer = run_assay(0, command).out;
    assert_string_equal(answer, piped);
    free(command);
    free(piped);
    return answer;
}

static void assert_size(const char *path, int64_t rows, int64_t cols)
{
    for (int binary = 0; binary < 2; binary++) {
        dense_matrix matrix;
        failure why = {0};
        const bool loaded =
            matrix_file_read(&matrix, path, binary ? ASSAY_TYPE_BIT : ASSAY_TYPE_U8, &why);
        assert_string_equal(why.message, "");
        assert_true(loaded);
        assert_int_equal(matrix.rows, rows);
        assert_int_equal(matrix.cols, cols);
        free(matrix.data);
    }
}

/* A line has the name, the rows, the columns and the rank. */
static void assert_as_listed(char *line)
{
    char *path = format_text("data/codes/%s", strsep(&line, "\t"));
    const int64_t rows = strtol(line, &line, 10);
    const int64_t cols = strtol(line, &line, 10);
    assert_size(path, rows, cols);
    assert_int_equal(strtol(run_both_ways("rank", path), NULL, 10), strtol(line, NULL, 10));
    free(path);
}

static void codes_have_their_sizes_and_ranks(void **state)
{
    (void)state;
    char *list = read_text("data/codes/expected.tsv");
    char *rest = NULL;
    int files = 0;
    strtok_r(list, "\n", &rest);
    for (char *line = NULL; (line = strtok_r(NULL, "\n", &rest)); files++) {
        assert_as_listed(line);
    }
    assert_true(files > 0);
    free(list);

    const char *product = run_assay(0, "run mul data/codes/Q[XZ]900.mtx --transpose-b --check").out;
    assert_int_equal(strlen(product), 2 * 360 * 360);
    assert_int_equal(strspn(product, "0 \n"), strlen(product));
}

/* The published matrices spell every exponent as C does, so strtod alone is a second opinion. */
static void assert_matches_strtod(tridiagonal_matrix matrix, const char *path)
{
    char *text = read_text(path);
    char *at = text;
    assert_int_equal(matrix.n, strtol(at, &at, 10));
    for (int64_t row = 0; row < matrix.n; row++) {
        assert_true(strtol(at, &at, 10) > 0);
        assert_true(matrix.diagonal[row] == strtod(at, &at));
        const double off_diagonal = strtod(at, &at);
        assert_true(matrix.off_diagonal[row] == (row < matrix.n - 1 ? off_diagonal : 0));
    }
    free(text);
}

static double norm_of(tridiagonal_matrix t)
{
    double norm = 0;
    for (int64_t i = 0; i < t.n; i++) {
        const double above = i ? fabs(t.off_diagonal[i - 1]) : 0;
        norm = fmax(norm, above + fabs(t.diagonal[i]) + fabs(t.off_diagonal[i]));
    }
    return norm;
}

/* A .eig file holds n, and then the eigenvalues. */
static void assert_near_published(const char *found, const char *path, double bound)
{
    dense_matrix column;
    failure why;
    assert_true(matrix_file_read(&column, path, ASSAY_TYPE_F64, &why));
    double *published = (double *)column.data;
    sort_ascending(published + 1, (size_t)column.rows - 1);
    char *at = (char *)found;
    for (int64_t i = 1; i < column.rows; i++) {
        assert_near(path, strtod(at, &at), published[i], bound);
    }
    assert_string_equal(at, "\n");
    free(column.data);
}

static void tridiagonals_have_their_entries_and_eigenvalues(void **state)
{
    (void)state;
    glob_t files;
    size_t compared = 0;
    assert_int_equal(glob("data/tridiagonal/*.dat", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const char *path = files.gl_pathv[i];
        tridiagonal_matrix t;
        failure why = {0};
        const bool loaded = tridiagonal_file_read(&t, path, &why);
        assert_string_equal(why.message, "");
        assert_true(loaded);
        assert_matches_strtod(t, path);
        const char *found = run_both_ways("eig", path);
        char *published = format_text("%.*s.eig", (int)(strlen(path) - strlen(".dat")), path);
        if (access(published, F_OK) == 0) {
            assert_near_published(found, published, PUBLISHED_ACCURACY * DBL_EPSILON * norm_of(t));
            compared++;
        }
        free(published);
        tridiagonal_matrix_free(&t);
    }
    assert_true(compared > 0);
    globfree(&files);
}

static char *external_data;

static int link_data(void **state)
{
    return !external_data || enter_scratch(state) || symlink(external_data, "data");
}

int main(void)
{
    const char *folder = getenv("ASSAY_EXTERNAL_DATA");
    if (!folder) {
        puts("skipped: ASSAY_EXTERNAL_DATA is not set");
        return EXIT_MACHINE_LACKS;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(codes_have_their_sizes_and_ranks),
        cmocka_unit_test(tridiagonals_have_their_entries_and_eigenvalues),
    };
    external_data = realpath(folder, NULL);
    const int status = RUN_TESTS(tests, link_data, leave_scratch);
    free(external_data);
    return status;
}
