/* The figures of errors, from `assay report` and by hand. */
#include "support/reports.h"

#include <string.h>

static const char ERRORS[] = ERROR_HEADER CHECKED("cpu", "5,f16,random", "pass,1,4")
    CHECKED("cpu", "8,f64,random", "pass,0,4") CHECKED("cpu", "64,f64,random", "pass,0.5,4")
        CHECKED("`touch ran`", "64,f64,random", "pass,1e-30,4")
            CHECKED("lapack", "8,f64,random", "pass,20,60")
                CHECKED("lapack", "8,f64,@a_b", "fail,-nan,60")
                    CHECKED("lapack", "64,f64,@a_b", "fail,1e+300,60")
                        CHECKED("cpu", "8,f32,random", "pass,0,4")
                            CHECKED("cpu", "64,f32,random", "pass,0,4");

static void errors_get_a_figure_for_each_slice_with_two_sizes(void **state)
{
    (void)state;
    need_gnuplot();
    write_folder("a", ERRORS);
    write_text("a/manifest.json",
               "{\"format\": 1, \"runs\": [{}, {\"error_units\": {\"p\": \"ε·‖T‖₁\"}}]}");
    assert_int_equal(report((char *[]){"a"}, 1).status, EXIT_FINE);
    assert_int_equal(count_files("a/figures/p-error-type-f[36][24].*"), 6);
    assert_int_equal(count_files("a/figures/*.svg"), 2);
    assert_int_equal(count_files("ran*"), 0);

    const char *svg = contents("a/figures/p-error-type-f64.svg");
    assert_contains(svg, ">error (ε·‖T‖₁)<");
    assert_contains(svg, ">random<");
    assert_contains(svg, ">@a_b<");
    assert_contains(svg, ">bound for cpu, `touch ran`<");
    assert_contains(svg, ">bound for lapack<");
    assert_contains(svg, ">failed<");
    assert_contains(svg, ">NaN, ∞<");
    assert_contains(svg, "≤10");
    assert_contains(svg, "≥10");
    assert_contains(svg, ">lapack<");
    assert_null(strstr(svg, "threads"));

    svg = contents("a/figures/p-error-type-f32.svg");
    assert_contains(svg, ">0<");
    assert_contains(svg, ">bound<");
    assert_null(strstr(svg, ">failed<"));
    assert_null(strstr(svg, "NaN"));
}

static void a_row_that_could_not_be_judged_is_not_shown_as_failed(void **state)
{
    (void)state;
    need_gnuplot();
    write_folder("a", ERROR_HEADER CHECKED("cpu", "4,f64,hilbert", "pass,1,4")
                          CHECKED("cpu", "8,f64,hilbert", "pass,1,4")
                              CHECKED("cpu", "16,f64,hilbert", "skip,1e-9,4"));
    assert_int_equal(report((char *[]){"a"}, 1).status, EXIT_FINE);
    const char *svg = contents("a/figures/p-error.svg");
    assert_contains(svg, "0 failed, 1 skipped<");
    assert_null(strstr(svg, ">failed<"));
}

static void an_exact_problem_gets_no_figure_of_errors(void **state)
{
    (void)state;
    write_folder("a", ERROR_HEADER CHECKED("cpu", "8,f64,random", "pass,0,0")
                          CHECKED("cpu", "64,f64,random", "fail,3,0"));
    assert_int_equal(report_without_gnuplot("a").status, EXIT_FINE);
    assert_int_equal(count_files("a/figures/*.svg"), 0);
}

static void the_error_script_reads_a_csv_of_verdicts(void **state)
{
    (void)state;
    need_gnuplot();
    write_folder("a", ERRORS);
    assert_int_equal(run_script("error", "a/p.csv", "out", (char *[3]){0}), 0);
    assert_contains(contents("out.svg"), ">type=f64, cache=cold<");
    assert_contains(contents("out.svg"), ">error<");
    assert_int_equal(run_script("error", "a/p.csv", "out", (char *[3]){"type=f16"}), 2);
}

#define CONDITIONED(cond, error) "cpu,cpu,1,cold,8," cond ",conditioned,pass," error ",4,,,\n"

static void errors_are_drawn_against_other_axes_too(void **state)
{
    (void)state;
    need_gnuplot();
    write_folder("a", "variant,device,threads,cache,n,cond,family,status,error,bound,median_s,rate,"
                      "rate_unit\n" CONDITIONED("10", "0.1") CONDITIONED("1e+06", "0.01")
                          CONDITIONED("1e+12", "0.02"));
    assert_int_equal(report((char *[]){"a"}, 1).status, EXIT_FINE);
    assert_int_equal(count_files("a/figures/*.svg"), 1);
    assert_contains(contents("a/figures/p-error-by-cond.svg"), ">condition number<");
    assert_contains(contents("a/figures/p-error-by-cond.svg"), ">12<");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(errors_get_a_figure_for_each_slice_with_two_sizes),
        IN_SCRATCH(a_row_that_could_not_be_judged_is_not_shown_as_failed),
        IN_SCRATCH(an_exact_problem_gets_no_figure_of_errors),
        IN_SCRATCH(the_error_script_reads_a_csv_of_verdicts),
        IN_SCRATCH(errors_are_drawn_against_other_axes_too),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
