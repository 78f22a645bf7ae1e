/* `assay run`, as a user meets it. */
#include "support/testing.h"

#include "formats/matrix_file.h"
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
    assert_string_equal(run_assay(0, "run eig t.txt --index 2:3 --vectors v.csv --check").out,
                        "0\n2\n");
    assert_string_equal(run_assay(0, "run eig t.mtx --weights --type f32 --check").out,
                        "1.5 0.49999997\n2.5 0.49999997\n");
    assert_string_equal(contents("v.csv"), "1,0\n0,0\n0,1\n");
    assert_contains(run_assay(2, "run eig t.txt --weights --tol 1").err, "leave out --tol");
    assert_contains(run_assay(2, "run eig full.mtx").err, "full.mtx:3:");
    assert_contains(run_assay(2, "run eig nan.txt").err, "entry (2, 1)");
    assert_contains(run_assay(2, "run eig t.txt --index 0:2").err, "1 <= I <= J <= 3");
    assert_contains(run_assay(2, "run eig t.txt --field gf2").err, "not an option of eig");
}

/* `text` holds the matrices one under another. */
static void save_batch(const char *path, int64_t batch, const char *text)
{
    write_text("tall.txt", text);
    dense_matrix matrix;
    failure why;
    assert_true(matrix_file_read(&matrix, "tall.txt", ASSAY_TYPE_F64, &why));
    matrix.rows = batch ? matrix.rows / batch : matrix.rows;
    matrix.batch = batch;
    matrix.is_batch = true;
    assert_true(matrix_file_write(path, &matrix, &why));
    free(matrix.data);
}

static void test_batches(void **state)
{
    (void)state;
    save_batch("full.npy", 2, "1 1\n0 1\n0 1\n1 0\n");
    save_batch("mixed.npy", 3, "1 0\n0 1\n1 1\n1 1\n0 0\n0 0\n");
    save_batch("y.npy", 2, "1\n1\n1\n0\n");
    save_batch("t.npy", 2, "3 0\n1 0\n2 0\n6 0\n5 0\n4 0\n");
    save_batch("none.npy", 0, "1 0\n0 1\n");
    assert_string_equal(run_assay(0, "run rank mixed.npy --check").out, "2\n1\n0\n");
    assert_string_equal(run_assay(0, "run rref - --check <full.npy").out, "1 0\n0 1\n\n1 0\n0 1\n");
    assert_string_equal(run_assay(0, "run solve full.npy y.npy --check").out, "0\n1\n\n0\n1\n");
    assert_string_equal(run_assay(0, "run nullspace mixed.npy --check").out,
                        "0 0\n0 0\n\n1 1\n0 0\n\n1 0\n0 1\n");
    run_assay(0, "run inverse full.npy --field gf256 --check -o inverses.npy.gz");
    assert_string_equal(run_assay(0, "run inverse inverses.npy.gz").out, "1 1\n0 1\n\n0 1\n1 0\n");
    assert_string_equal(run_assay(0, "run eig t.npy --index 2:3 --type f32 --check").out,
                        "2\n3\n\n5\n6\n");
    assert_string_equal(run_assay(0, "run nullspace none.npy").out, "");
    assert_string_equal(run_assay(0, "run eig none.npy").out, "");
    assert_contains(run_assay(1, "run inverse mixed.npy").err, "matrix 2 of the batch");
    assert_contains(run_assay(2, "run solve mixed.npy y.npy").err, "hold 3 and 2 matrices");
    assert_contains(run_assay(2, "run eig t.npy --range 0:1").err, "use --index");
}

static void test_det(void **state)
{
    (void)state;
    write_text("d.csv", "x,y\n0,2\n-0.25,7\n");
    write_text("wide.txt", "1e30 0\n0 -1e30\n");
    write_text("tiny.txt", "1e-200 0\n0 1e-200\n");
    write_text("long.txt", "4294967297 0\n0 4294967297\n");
    save_batch("d.npy", 3, "0 1\n1 0\n1 2\n2 4\nnan 0\n0 1\n");
    assert_string_equal(run_assay(0, "run det d.csv --check").out, "0.5\n");
    assert_string_equal(run_assay(0, "run det d.csv --exact").out, "0.5\n");
    assert_string_equal(run_assay(0, "run det long.txt --exact").out, "18446744082299486209\n");
    assert_string_equal(run_assay(0, "run det long.txt --exact --type f32").out,
                        "18446744073709551616\n");
    assert_string_equal(run_assay(0, "run det d.npy --exact").out, "-1\n0\nnan\n");
    assert_string_equal(run_assay(0, "run det d.npy --log --type f32 --check").out,
                        "-1 0\n0 -inf\nnan nan\n");
    printed found = run_assay(0, "run det d.npy");
    assert_string_equal(found.out, "-1\n0\nnan\n");
    assert_string_equal(found.err, "");
    found = run_assay(0, "run det wide.txt --type f32");
    assert_string_equal(found.out, "-inf\n");
    assert_contains(found.err, "--log gives it");
    assert_contains(run_assay(0, "run det tiny.txt").err, "--log gives it");
    assert_contains(run_assay(0, "run det tiny.txt --log").out, "1 -921.0340371976");
    write_text("close.txt", "1 1\n1 1.0000000000000002\n");
    assert_contains(run_assay(1, "run det close.txt --check").err, "cannot be checked");
}

static void test_real_inverses(void **state)
{
    (void)state;
    write_text("a.csv", "0,4\n2,1\n");
    assert_string_equal(run_assay(0, "run inverse a.csv --type f32 --check").out,
                        "-0.125 0.5\n0.25 0\n");
    assert_contains(run_assay(2, "run inverse a.csv").err, "give --type f64");
    save_batch("two.npy", 2, "1 0\n0 1\n1 2\n2 4\n");
    assert_contains(run_assay(1, "run inverse two.npy --type f64").err, "matrix 2 of the batch");
}

static void test_exact_integers(void **state)
{
    (void)state;
#define ODD "9007199254740993" /* 2^53 + 1 */
#define TEN_ZEROS "0000000000"
#define LONG "1" TEN_ZEROS TEN_ZEROS TEN_ZEROS TEN_ZEROS
    static const char *const files[][2] = {
        {"%%MatrixMarket matrix array integer general\n2 2\n" ODD "\n9007199254740992\n1\n1\n",
         "1\n"},
        {"%%MatrixMarket matrix coordinate integer skew-symmetric\n2 2 1\n2 1 -" ODD "\n",
         "81129638414606699710187514626049\n"},
        {"0,1\n-" ODD ".0,0\n0,+01\n", "-" ODD "\n"},
        {"[[" LONG "1, " LONG "0], [" LONG "2, " LONG "1]]", "1\n"},
        {"[[[2]], [[" ODD "]], [[-" LONG "7]]]", "2\n" ODD "\n-" LONG "7\n"},
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        write_text("integers", files[i][0]);
        const printed found = run_assay(0, "run det integers --exact");
        assert_string_equal(found.out, files[i][1]);
        assert_null(strstr(found.err, "rounded"));
    }
    write_text("mixed", ODD " 0\n0 0.5\n");
    const printed found = run_assay(0, "run det mixed --exact");
    assert_string_equal(found.out, "4503599627370496.5\n");
    assert_contains(found.err, "may have been rounded");
    write_text("power", "1e23\n");
    assert_contains(run_assay(0, "run det power --exact").err, "may have been rounded");
}

static void test_uncertain_determinant(void **state)
{
    (void)state;
    write_text("singular.txt",
               "239 41731941 18812005\n239 17028375 18812005\n239 10790631 18812005\n");
    const printed found = run_assay(0, "run det singular.txt --check");
    assert_contains(found.err, "no digit of its determinant is certain; --exact");
    assert_string_equal(run_assay(0, "run det singular.txt --exact").out, "0\n");
    write_text("regular.txt", "2 1\n1 3\n");
    assert_null(strstr(run_assay(0, "run det regular.txt --check").err, "no digit"));
}

static void assert_shape(const char *path, const char *shape)
{
    enum { DICTIONARY_START = 10 };
    char *bytes = read_text(path);
    assert_contains(bytes + DICTIONARY_START, shape);
    free(bytes);
}

static void test_leading_dimensions(void **state)
{
    (void)state;
    write_text("four.txt", "[[[[1,0],[0,1]], [[2,0],[0,2]]], [[[3,0],[0,3]], [[4,0],[0,4]]]]");
    write_text("identity.txt", "1 0\n0 1\n");
    run_assay(0, "run mul four.txt identity.txt --field gf256 -o four.npy");
    assert_shape("four.npy", "(2,2,2,2,)");
    assert_string_equal(run_assay(0, "run det four.npy").out, "1\n4\n9\n16\n");
    static const char *const shapes[][2] = {
        {"det", "(2,2,)"},
        {"det --log", "(2,2,2,)"},
        {"inverse --type f64", "(2,2,2,2,)"},
        {"eig", "(2,2,2,)"},
        {"rank --field gf256", "(2,2,)"},
        {"nullspace --field gf256", "(2,2,0,2,)"},
    };
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        char *arguments = format_text("run %s four.npy -o result.npy", shapes[i][0]);
        run_assay(0, arguments);
        assert_shape("result.npy", shapes[i][1]);
        free(arguments);
    }
    save_batch("flat.npy", 4, "1\n0\n1\n0\n1\n0\n1\n0\n");
    assert_contains(run_assay(2, "run solve four.npy flat.npy --field gf256").err,
                    "different shapes");
    assert_contains(run_assay(2, "run mul four.npy flat.npy --field gf256").err,
                    "different shapes");
}

static void test_batched_products(void **state)
{
    (void)state;
    save_batch("stack.npy", 2, "1 1\n0 1\n0 1\n1 0\n");
    save_batch("three.npy", 3, "1 0\n0 1\n1 1\n");
    save_batch("none.npy", 0, "1 0\n0 1\n");
    write_text("one.txt", "1 0\n1 1\n");
    static const char *const products[][2] = {
        {"run mul stack.npy one.txt --check", "0 1\n1 1\n\n1 1\n1 0\n"},
        {"run mul one.txt stack.npy --check", "1 1\n1 0\n\n0 1\n1 1\n"},
        {"run mul stack.npy stack.npy --transpose-b", "0 1\n1 1\n\n1 0\n0 1\n"},
        {"run mul one.txt three.npy --transpose-b", "1\n1\n\n0\n1\n\n1\n0\n"},
        {"run mul none.npy one.txt", ""},
        {"run mul one.txt none.npy", ""},
    };
    for (size_t i = 0; i < sizeof products / sizeof *products; i++) {
        assert_string_equal(run_assay(0, products[i][0]).out, products[i][1]);
    }
    assert_contains(run_assay(2, "run mul stack.npy three.npy").err, "hold 2 and 3 matrices");
    assert_contains(run_assay(2, "run mul one.txt three.npy").err, "B's rows to match A's columns");
}

/* The digests are from datasets/lyra2/vectors.tsv. */
static void test_lyra2(void **state)
{
    (void)state;
#define ZEROS "0000000000000000000000000000000000000000000000000000000000000000\n"
#define OF_ZEROS "fa0e2103da3cddea0d467085bbd1907e1039e34a81b1eae9c2951b899dfb378c\n"
#define COUNTING "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f\n"
#define OF_COUNTING "cfa8a5994fc3d6316df06f125eba351c7c1af93196c216238cc5c536e74cf2d1\n"
#define OF_NOTHING "a0ac5fbb2876d2d768bcac671798826b8a9972180671e2900dcdb3e5d43c1535\n"
    write_text("inputs.hex", ZEROS "0x\n" COUNTING);
    assert_string_equal(run_assay(0, "run lyra2 - --check <inputs.hex").out,
                        OF_ZEROS OF_NOTHING OF_COUNTING);
    assert_string_equal(run_assay(0, "run lyra2 --password-hex '' --salt-hex ''").out, OF_NOTHING);
    assert_string_equal(run_assay(0,
                                  "run lyra2 --password-hex e8852d90e9cecf7ed5 --salt-hex 000FA0B7 "
                                  "--version v2 --time 2 --rows 3 --cols 5 --check")
                            .out,
                        "1cff015056eaa72349725619bc26c21d2a09ab6df755c4e0f68234756f8da272\n");
    write_text("twice.hex", "df0e7337420c13f8\ndf0e7337420c13f8\n");
    run_assay(0, "run lyra2 twice.hex --salt-hex f5d40f6c79d1b9 --version 1 --length 1 -o d.mtx");
    write_text("one.txt", "1\n");
    assert_string_equal(run_assay(0, "run mul d.mtx one.txt --field gf256").out, "32\n32\n");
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
        {2, "run mul - - <two.txt", "only one of the files"},
        {2, "run rank two.txt -o rank.npz", "cannot write .npz"},
        {2, "run rank two.txt --transpose-b", "not an option of rank"},
        {2, "run det two.txt", "only a square matrix has a determinant"},
        {2, "run det two.txt --type f16", "choose from f64, f32"},
        {2, "run det two.txt --exact --log", "--exact goes with none"},
        {2, "run det two.txt --exact -o d.npy", "use .txt or .csv"},
        {2, "run lyra2", "either a file of inputs or --password-hex"},
        {2, "run lyra2 two.txt --password-hex 00", "either a file"},
        {2, "run lyra2 --password-hex 00 --salt-hex salt", "--salt-hex: 'salt' is not hex"},
        {2, "run lyra2 --password-hex 00 --version v4", "choose from v3, v2, v1"},
        {2, "run lyra2 --password-hex 00 --rows 2", "rows=2 is not a whole number from 3"},
        {2, "run lyra2 --password-hex 00 --rows 4,8", "--rows takes one value"},
        {3, "run lyra2 --password-hex 00 --rows 2000000000 --cols 2000000000", "memory"},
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_run),
        cmocka_unit_test(test_run_eig),
        cmocka_unit_test(test_batches),
        cmocka_unit_test(test_det),
        cmocka_unit_test(test_real_inverses),
        cmocka_unit_test(test_exact_integers),
        cmocka_unit_test(test_uncertain_determinant),
        cmocka_unit_test(test_leading_dimensions),
        cmocka_unit_test(test_batched_products),
        cmocka_unit_test(test_lyra2),
        cmocka_unit_test(test_errors),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
