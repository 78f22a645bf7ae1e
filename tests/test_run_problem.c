/* `assay run PROBLEM`, on plug-ins' problems and on ours. */
#include "support/testing.h"

#include "support/memory.h"

#include <stdlib.h>

#define SUM " --plugin \"$PLUGINS/sum.so\""
#define NEGATE " --plugin \"$PLUGINS/negate.so\""
#define INTEGERS " --plugin \"$PLUGINS/integers.so\""

static int write_files(void **state)
{
    const int result = enter_scratch(state);
    write_text("column.txt", "1.5\n2\n4\n");
    write_text("row.txt", "1.5 2 4 8\n");
    write_text("batch.txt", "[[[1,2,3],[4,5,6]], [[-1,0,0],[0,0,-300]]]");
    write_text("totals.txt", "100\n0\n");
    write_text("a.txt", "1 1\n0 1\n");
    return result;
}

static void a_list_is_a_row_or_a_column(void **state)
{
    (void)state;
    assert_string_equal(run_assay(0, "run sum column.txt" SUM).out, "7.5\n");
    assert_string_equal(run_assay(0, "run SUM input=row.txt --variant in-doubles" SUM).out,
                        "15.5\n");
}

static void a_problem_with_files_is_checked(void **state)
{
    (void)state;
    const printed found = run_assay(0, "run negate column.txt --check" NEGATE);
    assert_string_equal(found.out, "-1.5\n-2\n-4\n");
    assert_contains(found.err, "x has no element type, so it is taken to hold f64");
    assert_contains(found.err, "right passed the check (exact)");
    assert_contains(run_assay(1, "run negate column.txt variant=remembers --check" NEGATE).err,
                    "on the altered copy");
}

static void integers_keep_their_type_and_shape(void **state)
{
    (void)state;
    assert_string_equal(run_assay(0, "run transpose batch.txt totals.txt" INTEGERS).out,
                        "# T\n1 4\n2 5\n3 6\n\n-1 0\n0 0\n0 -300\n"
                        "# totals\n121\n18446744073709551315\n");
    run_assay(0, "run transpose batch.txt totals.txt --array T -o t.npy" INTEGERS);
    run_shell("grep -qa \"'<i2'.*(2,3,2,)\" t.npy");
    run_assay(0, "run transpose batch.txt totals.txt --array totals -o u.npy" INTEGERS);
    assert_string_equal(run_assay(0, "run transpose t.npy u.npy --array totals" INTEGERS).out,
                        "142\n18446744073709551014\n");
}

static void built_in_problems_take_the_same_settings(void **state)
{
    (void)state;
    assert_string_equal(run_assay(0, "run gf2-mul a.txt a.txt a.txt op=addmul pad=2 --check").out,
                        "0 1\n0 0\n");
    assert_string_equal(run_assay(0, "run det a.txt output=log threads=1").out,
                        "# log\n0\n# sign\n1\n");
    assert_string_equal(run_assay(0, "run gf256-rref n=9 op=rank family=cauchy --check").out,
                        "9\n");
    write_text("n=1", "5\n");
    assert_string_equal(run_assay(0, "run det n=1").out, "5\n");
    assert_string_equal(run_assay(0, "run sum n=1" SUM).out, "5\n");
}

static void faults_are_named(void **state)
{
    (void)state;
    static const char *const faults[][2] = {
        {"sum" SUM, "needs a file, or family=random"},
        {"sum row.txt row.txt" SUM, "no input left for row.txt"},
        {"sum a.txt" SUM, "a.txt is 2 x 2, but with these axes x must have 1 columns"},
        {"sum row.txt n=3" SUM, "that makes n=4, not n=3"},
        {"sum row.txt --check" SUM, "may hold only for its own families"},
        {"sum family=random n=1,2" SUM, "one value of n"},
        {"sum row.txt --log" SUM, "--log is not an option of sum"},
        {"sum row.txt --variant none" SUM, "choose from pairwise"},
        {"sum row.txt", "there is no operation 'sum'"},
        {"transpose batch.txt" INTEGERS, "needs input.totals=FILE too"},
        {"transpose row.txt totals.txt" INTEGERS, "row.txt:1: 1.5 is not an integer of type i16"},
        {"transpose big.txt totals.txt" INTEGERS, "32768 is not an integer of type i16"},
        {"transpose a.txt long.txt" INTEGERS, "needs a .npy file of type u64"},
        {"transpose family=counting -o t.npy" INTEGERS, "-o needs --array with one of T, totals"},
        {"transpose family=counting --array A" INTEGERS, "no output 'A'; choose from T, totals"},
    };
    write_text("big.txt", "32768\n");
    write_text("long.txt", "9007199254740993\n");
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        char *arguments = format_text("run %s", faults[i][0]);
        assert_contains(run_assay(2, arguments).err, faults[i][1]);
        free(arguments);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_is_a_row_or_a_column),
        cmocka_unit_test(a_problem_with_files_is_checked),
        cmocka_unit_test(integers_keep_their_type_and_shape),
        cmocka_unit_test(built_in_problems_take_the_same_settings),
        cmocka_unit_test(faults_are_named),
    };
    return RUN_TESTS(tests, write_files, leave_scratch);
}
