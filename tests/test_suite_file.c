/* Suites as people type them and spreadsheets save them. */
#include "support/testing.h"

#include "support/memory.h"

#include <stdlib.h>
#include <sys/stat.h>

static void every_spelling_gives_the_same_plan(void **state)
{
    (void)state;
    static const char *const spellings[] = {
        "Small sizes, for a laptop\n% a comment\ntridiag-eig n=8,1000 tol=0.001 variant=cpu",
        "\xEF\xBB\xBFtridiag-eig\tN = 8, 1000\tTOL=1.0D-03 Variant=cpu --BUDGET 1\r\n",
        "sep=;\ntridiag-eig;n=8,1000;tol=0.001;variant=cpu",
        "sep=,\ntridiag-eig,n=8,1000,tol=0.001,variant=cpu",
        "problem;sizes;others\ntridiag-eig;n=8,1.0e+03;tol=1e-3;variant=cpu;;\n;;;\n",
        "tridiag-eig,\"n=8,1000\",tol=.001,variant=cpu,--samples 3,,\n,,\n",
        "\"tridiag-eig\", n=8,1000, tol=0.001, variant=cpu # two cases",
        "TRIDIAG-EIG N=8,1000 TOL=1E-3 FAMILY=Random VARIANT=CPU TYPE=F64 COUNT=N",
    };
    char *clean = format_text(
        "%s", run_assay(0, "sweep tridiag-eig n=8,1000 tol=0.001 variant=cpu --dry-run").out);
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        write_text("s.suite", spellings[i]);
        assert_string_equal(run_assay(0, "sweep s.suite --dry-run").out, clean);
    }
    free(clean);
}

static void a_title_that_is_left_out_is_named(void **state)
{
    (void)state;
    write_text("s.suite", "# sizes\ngf2mul warm\ngf2-mul n=8\n");
    assert_contains(run_assay(0, "sweep s.suite --dry-run").err,
                    "s.suite:2: leaving out this line as a title or header: 'gf2mul warm'");
}

static void a_folder_hides_no_suite(void **state)
{
    (void)state;
    assert_int_equal(mkdir("quick", 0700), 0);
    assert_contains(run_assay(0, "sweep quick --dry-run").out, "gf2-mul");
}

static void an_axis_picks_the_problems_that_have_it(void **state)
{
    (void)state;
    const printed planned = run_assay(0, "sweep quick n=8 --dry-run");
    assert_contains(planned.out, "tridiag-eig n=8 ");
    assert_null(strstr(planned.out, "lyra2"));
    assert_contains(planned.err, "Leaving out lyra2, which has no axis n");
    assert_contains(run_assay(0, "verify n=2 type=f32 variant=cpu").out, "2 passed");
    assert_contains(run_assay(2, "verify n=2 version=v2").err, "no problem has all");
    assert_contains(run_assay(2, "verify size=2").err, "no key 'size'");
    assert_contains(run_assay(2, "verify lyra2 n=2").err, "no key 'n'");
}

static void faults_are_named(void **state)
{
    (void)state;
    static const char *const faults[][2] = {
        {"gf2-mull\ngf2-mul\n", "s.suite:1: there is no problem 'gf2-mull'"},
        {"gf2-mull n=8\ngf2-mul\n", "s.suite:1: there is no problem 'gf2-mull'"},
        {"gf2-mul\nSome words\n", "s.suite:2: there is no problem 'Some'"},
        {"gf2-mul n=1,024\n", "cannot group thousands"},
        {"gf2-mul n=8.5\n", "n=8.5 is not a whole number"},
        {"gf2-mul n=8 N=9\n", "given twice"},
        {"gf2-mul --budget 0,5\n", "such as 0.5"},
        {"gf2-mul n=0:9000000000\n", "more than 1000000 values"},
        {"gf2-mul n=0:9223372036854775807\n", "more than 1000000 values"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        write_text("s.suite", faults[i][0]);
        assert_contains(run_assay(2, "sweep s.suite --dry-run").err, faults[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_the_same_plan),
        cmocka_unit_test(a_title_that_is_left_out_is_named),
        cmocka_unit_test(a_folder_hides_no_suite),
        cmocka_unit_test(an_axis_picks_the_problems_that_have_it),
        cmocka_unit_test(faults_are_named),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
