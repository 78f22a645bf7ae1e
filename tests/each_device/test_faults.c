/* Wrong kernels are caught for the right reason, and take no other row with them. */
#include "support/testing.h"

#include "results/table.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>

#define FAULTY " --plugin \"$PLUGINS/faulty.so\""

typedef struct {
    const char *variant, *status, *check, *note;
} expected_row;

/* Only rows that pass may have a time. */
static void assert_rows(const char *path, const expected_row *rows, size_t count)
{
    table csv;
    failure why;
    assert_true(table_read(&csv, path, &why));
    assert_int_equal(csv.row_count, count);
    for (size_t i = 0; i < count; i++) {
        assert_string_equal(table_text(&csv, i, "variant"), rows[i].variant);
        assert_string_equal(table_text(&csv, i, "status"), rows[i].status);
        assert_string_equal(table_text(&csv, i, "check"), rows[i].check);
        assert_contains(table_text(&csv, i, "note"), rows[i].note);
        assert_int_equal(*table_text(&csv, i, "median_s") != '\0',
                         strcmp(rows[i].status, "pass") == 0);
    }
    table_free(&csv);
}

static void test_every_kind_in_one_sweep(void **state)
{
    (void)state;
    static const expected_row rows[] = {
        {"crashes", "crash", "", "Aborted"},
        {"right", "pass", "sum", ""},
        {"idle", "fail", "sum", "a \"note\", <quoted>"},
        {"not_a_number", "fail", "sum", ""},
        {"overruns", "fail", "guard", "past the end of row 0 of y"},
        {"underruns", "fail", "guard", "just outside y"},
        {"changes_input", "fail", "guard", "changed row 0 of its input x"},
        {"caches", "fail", "sum", ""},
        {"tires", "fail", "sum", ""},
        {"hangs", "timeout", "", "no answer within 1 s"},
        {"gives_up", "fail", "", "no luck"},
        {"declines", "skip", "", "not today"},
    };
    const printed p = run_assay(1, "sweep scale --out all --samples 8 --timeout 1" FAULTY);
    assert_contains(p.out, "1 passed, 10 failed, 1 skipped");
    assert_contains(
        p.out, "assay verify scale n=100 factor=0.1 family=random seed=1 variant=idle --plugin");
    assert_rows("all/scale.csv", rows, sizeof rows / sizeof *rows);
}

static void test_junit(void **state)
{
    (void)state;
    assert_contains(run_assay(3, "verify scale variant=declines" FAULTY).err,
                    "nothing was checked");
    assert_contains(run_assay(1, "verify scale variant=tires --samples 9" FAULTY).out,
                    "--samples 6\n");
    run_assay(1, "verify scale variant=right,idle,declines --junit report.xml" FAULTY);
    char *xml = read_text("report.xml");
    assert_contains(xml, "tests=\"3\" failures=\"1\" errors=\"0\" skipped=\"1\"");
    assert_contains(xml, "<failure message=\"a &#34;note&#34;, &#60;quoted&#62;\"/>");
    free(xml);
}

static void test_each_check_of_the_built_in_problems(void **state)
{
    (void)state;
    static const char *const trials[][3] = {
        {"gf2-mul n=64 variant=zeros", "check flint", "expected 1, found 0"},
        {"gf2-mul n=60 family=ones variant=zeros", "check guard", "past the end of row 0 of C"},
        {"gf2-mul n=4096 family=ones variant=last_bit", "check freivalds",
         "C[4095][4095]: expected 0, found 1"},
        {"tridiag-eig n=50 family=near-underflow variant=zeros", "check lapack", "found 0"},
        {"tridiag-eig n=2000 variant=zeros", "check sturm", "values[0][0]: expected -"},
        {"tridiag-eig n=50 family=not-finite variant=zeros", "check lapack",
         "expected ASSAY_NOT_FINITE"},
        {"gf256-mul n=20 variant=zeros", "check flint", "C[0][0]"},
        {"gf256-mul n=600 variant=zeros", "check freivalds", "C[0][0]"},
        {"gf2-rref n=64 op=rank variant=zeros", "check flint", "rank[0][0]: expected 48, found 0"},
        {"gf2-rref n=2048 variant=zeros", "check planted", "rank[0][0]: expected 1984, found 0"},
        {"gf2-rref n=2048 op=inverse variant=zeros", "check freivalds",
         "(A X)[0][0]: expected 1, found 0"},
        {"gf256-rref n=400 op=solve variant=zeros", "check planted", "X["},
        {"gf256-rref n=400 op=solve family=no-solution variant=zeros", "check elimination",
         "status[0][0]: expected 5"},
        {"gf256-rref n=20 op=rows family=full-rank variant=dependent_rows", "check flint",
         "independent rows"},
    };
    for (size_t i = 0; i < sizeof trials / sizeof *trials; i++) {
        char *command = format_text("verify %s" FAULTY, trials[i][0]);
        const printed p = run_assay(1, command);
        assert_contains(p.out, trials[i][1]);
        assert_contains(p.out, trials[i][2]);
        free(command);
    }
}

static void test_bad_modules(void **state)
{
    (void)state;
    assert_contains(run_assay(2, "verify --plugin \"$PLUGINS/faulty_version.so\"").err,
                    "interface version 99");
    assert_contains(run_assay(2, "verify --plugin missing.so").err, "missing.so");
    assert_contains(run_assay(2, "verify" FAULTY FAULTY).err, "already a problem scale");
}

static void test_gpu_kinds(void **state)
{
    (void)state;
    static const expected_row rows[] = {
        {"gpu_crashes", "crash", "", "illegal memory access"},
        {"gpu_right", "pass", "sum", ""},
        {"gpu_overruns", "fail", "guard", "past the end"},
        {"gpu_never_starts", "fail", "sum", ""},
        {"gpu_hides", "pass", "sum", ""},
    };
    run_assay(1,
              "sweep scale variant=gpu_crashes,gpu_right,gpu_overruns,gpu_never_starts,gpu_hides "
              "--out gpu --samples 3" FAULTY " --plugin \"$PLUGINS/faulty_cuda.so\"");
    assert_rows("gpu/scale.csv", rows, sizeof rows / sizeof *rows);

    /* The hidden kernel sleeps for some 20 ms, where the events alone would see microseconds. */
    table csv;
    failure why;
    double seconds = NAN;
    assert_true(table_read(&csv, "gpu/scale.csv", &why) &&
                table_number(&seconds, &csv, 4, "min_s", &why));
    assert_true(seconds > 2e-3);
    table_free(&csv);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest on_cpu[] = {
        cmocka_unit_test(test_every_kind_in_one_sweep),
        cmocka_unit_test(test_junit),
        cmocka_unit_test(test_each_check_of_the_built_in_problems),
        cmocka_unit_test(test_bad_modules),
    };
    const struct CMUnitTest on_gpu[] = {cmocka_unit_test(test_gpu_kinds)};
    if (device_under_test(argc, argv) == ASSAY_MEMORY_CUDA) {
        return cmocka_run_group_tests(on_gpu, enter_scratch, leave_scratch) != 0;
    }
    return cmocka_run_group_tests(on_cpu, enter_scratch, leave_scratch) != 0;
}
