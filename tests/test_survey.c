/* Cases drawn at random, and the report on them. */
#include "support/reports.h"

#include "plan/plan.h"
#include "plan/survey.h"
#include "problems/problems.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>

static void test_draws_are_log_uniform(void **state)
{
    (void)state;
    enum { DRAWS = 20000, FIRST = 3, LAST = 13 };
    const char *given[ASSAY_MAX_AXES] = {"3:13:random"};
    survey from = {
        {DRAWS, 0, INFINITY, INFINITY}, &gf2_mul_problem, gf2_mul_problem.families, .given = given};
    double counts[LAST + 1] = {0};
    for (int i = 0; i < DRAWS; i++) {
        problem_case drawn;
        failure why;
        assert_true(survey_next(&from, &drawn, &why));
        assert_in_range(drawn.values[0].integer, FIRST, LAST);
        counts[drawn.values[0].integer]++;
    }
    double total = 0;
    for (int n = FIRST; n <= LAST; n++) {
        total += 1.0 / n;
    }
    /* A count's variance is below its mean, so this allows four standard deviations. */
    for (int n = FIRST; n <= LAST; n++) {
        const double mean = DRAWS / total / n;
        assert_near("count", counts[n], mean, 4 * sqrt(mean));
    }
}

static void assert_within_limits(const problem_case *product)
{
    const bool binary = product->problem == &gf2_mul_problem;
    const double n = product->values[0].real;
    const double m = product->values[1].real;
    const double k = product->values[2].real;
    const double a = m * (binary ? 8 * ceil(k / 64) : k);
    const double row = binary ? 8 * ceil(n / 64) : n;
    const double seconds =
        fmax((a + (k + m) * row) / 3e12, m * k * n / (binary ? 7.7e15 : 7.7e15 / 24));
    assert_true(seconds >= 20e-6 && seconds <= 5e-3);
    assert_true(fmax(a, fmax(k, m) * row) <= 0x1p30);
}

static void test_the_suite_keeps_to_its_limits(void **state)
{
    (void)state;
    catalog known;
    settings given = {0};
    plan drawn = {.timed = true};
    failure why;
    assert_true(catalog_open(&known, builtin_problems, &why) &&
                settings_put(&given, "seed", "12345", &why) &&
                plan_add(&drawn, &known, "shapes", &given, &why));
    assert_int_equal(drawn.count, 2 * (100 + 40));
    for (size_t i = 0; i < 200 && drawn.cases; i++) {
        assert_ptr_equal(drawn.cases[i].test_case.problem,
                         i < 100 ? &gf2_mul_problem : &gf256_mul_problem);
        assert_within_limits(&drawn.cases[i].test_case);
    }
    plan_free(&drawn);
    settings_free(&given);
    catalog_close(&known);
}

/* People name a survey by its seed, so the draws must never change. */
static void test_a_seed_names_a_survey(void **state)
{
    (void)state;
    const char *first = "gf2-mul n=8 m=12758881 k=32 ";
    assert_contains(run_assay(0, "sweep shapes --draws 1 --dry-run").out, first);
    assert_null(strstr(run_assay(0, "sweep shapes seed=2 --dry-run").out, first));
}

static void test_mistakes(void **state)
{
    (void)state;
    static const char *const mistakes[][2] = {
        {"gf2-mul n=0:9:random", "start at 1 or more"},
        {"gf2-mul n=9:2:random", "and rise"},
        {"gf2-mul n=2:9:rand", "FIRST:LAST:random"},
        {"gf2-mul n=3000000000:9000000000:random", "not a whole number from 0 to 2000000000"},
        {"gf2-mul seed=2:9:random", "seed=2:9:random is not a whole number"},
        {"gf2-mul n=2:9:random --draws 0", "--draws needs a whole number"},
        {"gf2-mul n=2:9:random --roofline 1", "the least and the most seconds"},
        {"gf2-mul n=2:9:random --max-bytes lots", "a number of bytes"},
        {"gf2-mul n=2:9:random --roofline 1,2", "outside --roofline or --max-bytes"},
        {"negate n=2:9:random --roofline 1,2 --plugin $PLUGINS/negate.so", "no nominal roofline"},
        {"gf2-rref n=2:9:random m=10 op=inverse", "only a square matrix"},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        char *arguments = format_text("sweep %s --dry-run", mistakes[i][0]);
        assert_contains(run_assay(2, arguments).err, mistakes[i][1]);
        free(arguments);
    }
}

/* The shares are 10% to 50%, and no two cases lie on one curve. */
static void test_report(void **state)
{
    (void)state;
    char *csv = format_text(HEADER UNTIMED("cpu", "7,8,mul", "skip", "no"));
    for (int i = 10; i <= 50; i++) {
        csv =
            extend_text(csv, ROW("cpu", "%d,%d,mul", "pass,1,1,1,1e9,madd/s,0.%d,"), i, 100 + i, i);
    }
    write_folder("survey", csv);
    free(csv);
    assert_int_equal(report((char *[]){"survey"}, 1).status, EXIT_FINE);
    assert_contains(contents("printed"),
                    "p  cpu, 4 threads     1     41          1     30%    10%  n=10, m=110");
    assert_int_equal(count_files("survey/figures/summary-shares.*"), 2);
    assert_int_equal(count_files("survey/figures/*.svg"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_draws_are_log_uniform),
        cmocka_unit_test(test_the_suite_keeps_to_its_limits),
        cmocka_unit_test(test_a_seed_names_a_survey),
        cmocka_unit_test(test_mistakes),
        IN_SCRATCH(test_report),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
