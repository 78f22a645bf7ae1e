/* The program, as a user meets it. */
#include "support/testing.h"

#include "results/table.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

static double number(const table *csv, size_t row, const char *column)
{
    double value = NAN;
    failure why;
    assert_true(table_number(&value, csv, row, column, &why));
    return value;
}

static void test_sweep_and_report(void **state)
{
    (void)state;
    run_assay(
        0,
        "sweep gf2-mul n=64:128:x2 variant=cpu,flint threads=1,2 --samples 7 --out 'my results/a'");
    table csv;
    table samples;
    failure why;
    char *text = read_text("my results/a/gf2-mul.csv");
    assert_contains(
        text, "problem,variant,role,device,threads,cache,n,m,k,op,pad,family,input,seed,status,"
              "check,error,bound,samples,throttled,median_s,min_s,ci_low_s,ci_high_s,total_s,"
              "rate,rate_unit,ceiling_fraction,workspace_bytes,run_id,note,bytes,disturbed,"
              "rounds,device_s");
    assert_contains(
        text, "\r\ngf2-mul,cpu,tuned,cpu,1,cold,64,64,64,mul,0,random,,1,pass,flint,0,0,7,0,");
    free(text);
    assert_true(table_scan(&csv, "my results/a/gf2-mul.csv", (table_reading){0}, &why));
    assert_true(table_scan(&samples, "my results/a/gf2-mul.samples.csv", (table_reading){0}, &why));
    assert_int_equal(csv.row_count, 6);
    assert_int_equal(samples.row_count, 6 * 7);
    json_t *manifest = json_load_file("my results/a/manifest.json", 0, NULL);
    const json_t *run = json_array_get(json_object_get(manifest, "runs"), 0);
    for (size_t row = 0; row < csv.row_count; row++) {
        const double median = number(&csv, row, "median_s");
        assert_true(number(&csv, row, "ci_low_s") <= median &&
                    median <= number(&csv, row, "ci_high_s"));
        assert_true(fabs(number(&csv, row, "rate") * median / pow(number(&csv, row, "n"), 3) - 1) <
                    1e-4);
        assert_true(number(&csv, row, "ceiling_fraction") > 0);
        assert_string_equal(table_text(&csv, row, "run_id"),
                            json_string_value(json_object_get(run, "run_id")));
    }
    json_decref(manifest);
    table_free(&samples);
    table_free(&csv);
    assert_contains(run_assay(0, "report 'my results/a'").out, "flint");
    assert_contains(run_assay(2, "sweep gf2-mul n=8 --out 'my results/a'").err, "already there");
}

static void test_slow_variants_run_only_by_name(void **state)
{
    (void)state;
    assert_contains(run_assay(0, "sweep gf2-mul n=8192 --dry-run").out,
                    "# too slow: gf2-mul n=8192 m=8192 k=8192 op=mul pad=0 family=random seed=1 "
                    "variant=flint\n");
    assert_null(
        strstr(run_assay(0, "sweep gf2-mul n=8192 variant=flint --dry-run").out, "too slow"));
}

static void test_suites(void **state)
{
    (void)state;
    write_text("saved.suite",
               "\xEF\xBB\xBF# two lines\r\n\r\n gf2-rref\tn=8,8 family=tall --samples 2 # tall\r\n"
               "gf256-mul n=4 variant=cpu --budget=0.1");
    assert_string_equal(
        run_assay(0, "sweep saved.suite variant=flint --dry-run").out,
        "gf2-rref n=8 m=16 op=rref rhs=1 batch=1 pad=0 family=tall seed=1 variant=flint\n"
        "gf256-mul n=4 m=4 k=4 op=mul pad=0 poly=0x11D family=random seed=1 variant=flint\n");
    write_text("bad.suite", "gf2-mul n=8\ngf2-mul size=8\n");
    assert_contains(run_assay(2, "verify bad.suite").err, "bad.suite:2: there is no key 'size'");
    assert_contains(run_assay(0, "sweep quick --dry-run").out, "gf256-rref");
}

static void test_errors_are_one_line(void **state)
{
    (void)state;
    static const struct {
        int status;
        const char *arguments, *cause;
    } errors[] = {
        {2, "", "give a command"},
        {2, "swep", "choose from list, doctor"},
        {2, "list gf2", "choose from gf2-mul"},
        {2, "verify gf2-mull", "choose from gf2-mul"},
        {2, "verify gf2-mul variant=gpu", "choose from cuda, cuda-wgmma"},
        {2, "verify gf2-mul op=times", "choose from mul, addmul, mul-bt"},
        {2, "verify gf2-mul family=dense", "choose from random"},
        {2, "verify gf2-mul --level deep", "choose from quick, full"},
        {2, "verify gf2-mul n=-1", "n=-1 is not a whole number from 0"},
        {2, "verify gf2-mul n=1 n=2", "given twice"},
        {2, "verify gf2-mul 64", "not KEY=VALUES"},
        {2, "verify gf2-mul n=1:9999 m=1:9999", "the most is 1000000"},
        {2, "verify gf256-mul poly=0x101", "reducible"},
        {2, "verify gf256-mul poly=0x101,0x11D", "reducible"},
        {3, "verify gf2-mul n=0 variant=flint --junit /dev/full", "No space"},
        {2, "verify gf2-rref n=3 m=2 op=inverse", "square"},
        {2, "sweep gf2-mul", "--out"},
        {2, "sweep gf2-mul --out x --budget soon", "seconds"},
        {3, "verify gf2-mul n=1000000000", "GB of memory"},
    };
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++) {
        const char *message =
            strstr(run_assay(errors[i].status, errors[i].arguments).err, "assay: ");
        assert_non_null(message);
        assert_contains(message, errors[i].cause);
        assert_string_equal(strchr(message, '\n'), "\n");
    }
}

static void test_patterns_and_exclusions(void **state)
{
    (void)state;
    const char *plan =
        run_assay(0, "sweep det n=4 'variant=lapack,CPU-*,-cpu-avx*' 'family=-*a*' --dry-run").out;
    assert_contains(plan, "family=conditioned seed=1 variant=lapack\n");
    assert_contains(plan, "variant=cpu-portable");
    assert_null(strstr(plan, "avx"));
    assert_null(strstr(plan, "random"));
    /* A pattern does not insist on a variant that is too slow. */
    assert_contains(run_assay(0, "sweep gf2-mul n=65536 'variant=fl*' --dry-run").out,
                    "# too slow");
    write_text("two.suite", "det n=2 family=singular\ndet n=3 family=random,singular\ndet n=4\n");
    assert_contains(run_assay(0, "verify two.suite variant=cpu family=-singular").out, "2 passed");
    assert_contains(run_assay(2, "verify det 'variant=x*'").err, "no variant 'x*'");
    assert_contains(run_assay(2, "verify det family=-singlar").err, "no family 'singlar'");
    assert_contains(run_assay(2, "verify det 'family=-*'").err, "leave no family");
}

static void test_an_extension_is_only_for_variants_that_list_it(void **state)
{
    (void)state;
    assert_contains(
        run_assay(0,
                  "verify tridiag-eig n=3 vectors=all variant=cpu,zeros --plugin $PLUGINS/zeros.so")
            .out,
        "1 passed, 0 failed, 1 skipped");
}

static void test_list_and_doctor(void **state)
{
    (void)state;
    assert_contains(run_assay(0, "list").out, "cpu-portable");
    assert_null(strstr(run_assay(0, "list gf2-rref").out, "gf2-mul"));
    assert_contains(run_assay(0, "doctor").out, "madd/s");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_sweep_and_report),
        cmocka_unit_test(test_slow_variants_run_only_by_name),
        cmocka_unit_test(test_suites),
        cmocka_unit_test(test_errors_are_one_line),
        cmocka_unit_test(test_patterns_and_exclusions),
        cmocka_unit_test(test_an_extension_is_only_for_variants_that_list_it),
        cmocka_unit_test(test_list_and_doctor),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
