/* `assay run`, as a user meets it. */
#include "support/testing.h"

#include "support/memory.h"

#include <stdlib.h>

static void test_run(void **state)
{
    (void)state;
    write_text("a.txt", "1 1 0\n0 1 1\n");
    write_text("b.mtx", "%%MatrixMarket matrix coordinate pattern general\n3 2 3\n1 1\n2 2\n3 1\n");
    write_text("y.txt", "1\n1\n");
    write_text("g.txt", "0x02 0x1B\n0x01 0x80\n");
    assert_string_equal(run_assay(0, "run mul a.txt b.mtx --check").out, "1 1\n1 1\n");
    assert_string_equal(run_assay(0, "run mul - a.txt --transpose-b --variant flint <a.txt").out,
                        "0 1\n1 0\n");
    assert_string_equal(run_assay(0, "run rank a.txt --check").out, "2\n");
    assert_string_equal(run_assay(0, "run rref a.txt --check").out, "1 0 1\n0 1 1\n");
    assert_string_equal(run_assay(0, "run nullspace a.txt --check").out, "1 1 1\n");
    assert_string_equal(run_assay(0, "run solve a.txt y.txt --check").out, "0\n1\n0\n");
    assert_string_equal(run_assay(0, "run rank g.txt --field gf256 --poly 0x11B").out, "1\n");
    assert_string_equal(run_assay(0, "run inverse g.txt --field gf256 --check -o inverse.mtx").out,
                        "");
    assert_string_equal(run_assay(0, "run mul g.txt inverse.mtx --field gf256").out, "1 0\n0 1\n");
    assert_contains(run_assay(1, "run inverse g.txt --field gf256 --poly 0x11B").err,
                    "g.txt is singular");
    write_text("column.txt", "1\n0\n");
    assert_contains(run_assay(1, "run solve column.txt y.txt").err, "no solution");
}

static void test_run_eig(void **state)
{
    (void)state;
    write_text("t.txt", "0 0\n-2 0\n2\n");
    write_text("t.mtx",
               "%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n1 1 2\n2 1 0.5\n2 2 2\n");
    write_text("full.mtx", "%%MatrixMarket matrix coordinate real symmetric\n3 3 1\n3 1 2\n");
    write_text("nan.txt", "1 nan\n1\n");
    assert_string_equal(run_assay(0, "run eig t.txt --check").out, "-2\n0\n2\n");
    assert_string_equal(run_assay(0, "run eig t.txt --index 2:3 --type f32 --check").out, "0\n2\n");
    assert_string_equal(run_assay(0, "run eig t.txt --range=-2:0 --tol 1e-300").out, "0\n");
    assert_string_equal(run_assay(0, "run eig t.txt --range 2:inf").out, "");
    assert_string_equal(run_assay(0, "run eig t.mtx --check").out, "1.5\n2.5\n");
    assert_contains(run_assay(2, "run eig full.mtx").err, "full.mtx:3:");
    assert_contains(run_assay(2, "run eig nan.txt").err, "entry (2, 1)");
    assert_contains(run_assay(2, "run eig t.txt --index 0:2").err, "1 <= I <= J <= 3");
    assert_contains(run_assay(2, "run eig t.txt --field gf2").err, "not an option of eig");
}

static void test_errors(void **state)
{
    (void)state;
    static const struct {
        int status;
        const char *arguments, *cause;
    } errors[] = {
        {2, "run mul two.txt", "takes two files"},
        {2, "run mul two.txt missing.txt", "missing.txt: No such file"},
        {2, "run mul two.txt two.txt", "two.txt is 1 x 2"},
        {2, "run mul two.txt ragged.txt", "ragged.txt:2:"},
        {2, "run rank two.txt --field gf256 --poly 0x101", "reducible"},
        {2, "run rank two.txt --poly 0x11B", "--field gf256"},
        {3, "run rank huge.mtx", "memory"},
        {3, "run rank two.txt >/dev/full", "No space"},
    };
    write_text("two.txt", "1 0\n");
    write_text("ragged.txt", "1 0\n1\n");
    write_text("huge.mtx",
               "%%MatrixMarket matrix coordinate pattern general\n900000000 900000000 0\n");
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++) {
        assert_contains(run_assay(errors[i].status, errors[i].arguments).err, errors[i].cause);
    }
}

static void test_published_codes(void **state)
{
    (void)state;
    const char *folder = getenv("ASSAY_EXTERNAL_DATA");
    if (!folder) {
        skip();
    }
    char *path = format_text("%s/codes/expected.tsv", folder);
    char *list = read_text(path);
    char *rest = NULL;
    int files = 0;
    strtok_r(list, "\n", &rest);
    for (char *line = NULL; (line = strtok_r(NULL, "\n", &rest)); files++) {
        char *command =
            format_text("run rank --check \"$ASSAY_EXTERNAL_DATA/codes/%s\"", strsep(&line, "\t"));
        strsep(&line, "\t");
        strsep(&line, "\t");
        assert_int_equal(strtol(run_assay(0, command).out, NULL, 10), strtol(line, NULL, 10));
        free(command);
    }
    assert_true(files > 0);
    free(list);
    free(path);

    const char *product =
        run_assay(0, "run mul \"$ASSAY_EXTERNAL_DATA\"/codes/Q[XZ]900.mtx --transpose-b --check")
            .out;
    assert_int_equal(strlen(product), 2 * 360 * 360);
    assert_int_equal(strspn(product, "0 \n"), strlen(product));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_run),
        cmocka_unit_test(test_run_eig),
        cmocka_unit_test(test_errors),
        cmocka_unit_test(test_published_codes),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch) != 0;
}
