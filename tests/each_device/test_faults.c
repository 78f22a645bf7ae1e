/* `assay selftest`, and what verify and sweep tell the user of a wrong kernel. */
#include "support/testing.h"

#include "results/table.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>

#define FAULTY " --plugin \"$PLUGINS/faulty.so\""
#define ZEROS " --plugin \"$PLUGINS/zeros.so\""

typedef struct {
    const char *variant, *status, *check, *note;
} expected_row;

/* Only rows that pass may have a time. */
static void assert_rows(const char *path, const expected_row *rows, size_t count)
{
    table csv;
    failure why;
    assert_true(table_scan(&csv, path, (table_reading){0}, &why));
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

static void test_every_status_in_one_sweep(void **state)
{
    (void)state;
    static const expected_row rows[] = {
        {"crashes", "crash", "", "Aborted"},
        {"right", "pass", "relative", ""},
        {"idle", "fail", "relative", "y[0]: expected 0.2, found"},
        {"hangs", "timeout", "", "no answer within 1 s"},
        {"tires", "fail", "relative", "y[0]"},
        {"gives_up", "fail", "", "cannot launch \"scale<double>\""},
        {"declines", "skip", "", "not today"},
    };
    const printed p = run_assay(1, "sweep scale --out all --samples 8 --rounds 1 --timeout 1" FAULTY
                                   " variant=crashes,right,idle,hangs,tires,gives_up,declines");
    assert_contains(p.out, "1 passed, 5 failed, 1 skipped");
    assert_null(strstr(p.err, "GPU"));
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
                    "; wrong in 1 of ");
    run_assay(1, "verify scale variant=right,gives_up,declines --junit report.xml" FAULTY);
    char *xml = read_text("report.xml");
    assert_contains(xml, "tests=\"3\" failures=\"1\" errors=\"0\" skipped=\"1\"");
    assert_contains(xml, "<failure message=\"cannot launch &#34;scale&#60;double&#62;&#34;\"/>");
    free(xml);
}

static void test_zeros_fail_every_check(void **state)
{
    (void)state;
    static const char *const trials[][3] = {
        {"gf2-mul n=64 variant=zeros", "check flint", "expected 1, found 0"},
        {"gf2-mul n=60 family=ones variant=zeros", "check guard", "past the end of row 0 of C"},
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
        {"det n=8 output=log variant=zeros", "check lapack", "found 0 and 0"},
        {"lyra2 batch=9 variant=zeros", "check reference", "found 0000"},
    };
    for (size_t i = 0; i < sizeof trials / sizeof *trials; i++) {
        char *command = format_text("verify %s" ZEROS, trials[i][0]);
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

static void test_selftest(void **state)
{
    (void)state;
    const printed p = run_assay(0, "selftest");
    assert_contains(p.out, "caught  version_2");
    assert_contains(p.out, "passed  right");
    if (strstr(p.out, "skipped gpu_hides")) {
        run_assay(3, "selftest --require-gpu");
    }
    assert_null(strstr(run_assay(0, "selftest det").out, "lyra2"));
    assert_contains(run_assay(2, "selftest lyra3").err, "choose from");
}

/* In a copy of the module, two pairs of kernels exchange names, and so verdicts. */
static void test_selftest_can_fail(void **state)
{
    (void)state;
    run_shell("mkdir -p bin lib/assay && cp \"$ASSAY\" bin &&"
              "cp -r \"$PLUGINS\"/../assay/selftest lib/assay &&"
              "sed -zi 's/^right$/tires/; t; s/^tires$/right/; t; s/^overruns$/gives_up/; t;"
              "s/^gives_up$/overruns/' lib/assay/selftest/faulty.so &&"
              "LD_LIBRARY_PATH=\"$PLUGINS\"/.. bin/assay selftest scale >said 2>&1; test $? = 1");
    char *said = read_text("said");
    assert_contains(said, "MISSED  tires");
    assert_contains(said, "WRONG   right");
    assert_contains(said, "WRONG   overruns");
    assert_contains(said, "it should be: fail (guard): past the end");
    assert_contains(said, "1 slipped through, and ");
    free(said);
}

static void test_wrong_kernels_stay_out_of_other_commands(void **state)
{
    (void)state;
    assert_null(strstr(run_assay(0, "list gf2-mul").out, "last_bit"));
    assert_contains(run_assay(0, "list gf2-mul" ZEROS).out, "zeros");
    assert_contains(run_assay(2, "verify scale").err, "no problem 'scale'");
}

static void test_gpu_kinds(void **state)
{
    (void)state;
    static const expected_row rows[] = {
        {"gpu_crashes", "crash", "", "illegal memory access"},
        {"gpu_right", "pass", "relative", ""},
        {"gpu_overruns", "fail", "guard", "past the end"},
        {"gpu_never_starts", "fail", "relative", ""},
        {"gpu_hides", "pass", "relative", ""},
    };
    run_assay(1,
              "sweep scale variant=gpu_crashes,gpu_right,gpu_overruns,gpu_never_starts,gpu_hides "
              "--out gpu --samples 3" FAULTY " --plugin \"$PLUGINS/faulty_cuda.so\"");
    assert_rows("gpu/scale.csv", rows, sizeof rows / sizeof *rows);

    /* The hidden kernel sleeps for some 20 ms, where the events alone would see microseconds. */
    table csv;
    failure why;
    double seconds = NAN;
    assert_true(table_scan(&csv, "gpu/scale.csv", (table_reading){0}, &why) &&
                table_number(&seconds, &csv, 4, "min_s", &why));
    assert_true(seconds > 2e-3);
    table_free(&csv);
}

static void test_selftest_on_the_gpu(void **state)
{
    (void)state;
    const printed p = run_assay(0, "selftest scale --require-gpu");
    assert_contains(p.out, "caught  gpu_hides");
    assert_null(strstr(p.out, "skipped gpu_"));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest on_cpu[] = {
        cmocka_unit_test(test_every_status_in_one_sweep),
        cmocka_unit_test(test_junit),
        cmocka_unit_test(test_zeros_fail_every_check),
        cmocka_unit_test(test_bad_modules),
        cmocka_unit_test(test_selftest),
        cmocka_unit_test(test_selftest_can_fail),
        cmocka_unit_test(test_wrong_kernels_stay_out_of_other_commands),
    };
    const struct CMUnitTest on_gpu[] = {cmocka_unit_test(test_gpu_kinds),
                                        cmocka_unit_test(test_selftest_on_the_gpu)};
    if (device_under_test(argc, argv) == ASSAY_MEMORY_CUDA) {
        return RUN_TESTS(on_gpu, enter_scratch, leave_scratch);
    }
    return RUN_TESTS(on_cpu, enter_scratch, leave_scratch);
}
