/* Plug-ins that were compiled against the first release's headers, under each command. */
#include "support/testing.h"

#define OLD(name) " --plugin \"$PLUGINS/first_" name ".so\""

static void a_variant_runs(void **state)
{
    (void)state;
    assert_contains(
        run_assay(0, "verify gf2-mul variant=row-xor n=0,1,65 pad=0,1" OLD("row_xor")).out,
        "6 passed");
    write_text("a.txt", "1 1\n0 1\n");
    assert_string_equal(
        run_assay(0, "run mul a.txt a.txt --variant row-xor --check" OLD("row_xor")).out,
        "1 0\n0 1\n");
}

static void a_problem_runs(void **state)
{
    (void)state;
    assert_contains(run_assay(0, "list sum" OLD("sum")).out, "in-doubles");
    assert_contains(run_assay(0, "verify sum" OLD("sum")).out, "10 passed");
    assert_contains(run_assay(0, "sweep sum n=10,100 --samples 3 --out sums" OLD("sum")).out,
                    "4 passed");
    assert_contains(run_assay(0, "report sums").out, "pairwise");
    write_text("terms.txt", "1.5 2 4\n");
    assert_string_equal(run_assay(0, "run sum terms.txt" OLD("sum")).out, "7.5\n");
}

static void a_problem_takes_files_and_saves_them(void **state)
{
    (void)state;
    write_text("x.txt", "41\n");
    run_assay(0, "verify negate input=x.txt variant=right" OLD("negate"));
    run_assay(1, "verify negate input=x.txt variant=remembers --save kept" OLD("negate"));
    assert_string_equal(run_assay(0, "run negate kept/*/x.npy --check" OLD("negate")).out, "-42\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_variant_runs),
        cmocka_unit_test(a_problem_runs),
        cmocka_unit_test(a_problem_takes_files_and_saves_them),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
