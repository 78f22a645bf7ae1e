/* `assay table`. */
#include "support/results.h"

#include <string.h>

static void speedups_have_intervals_a_best_and_a_mean(void **state)
{
    (void)state;
    write_results("a", (made_row[]){RACE, {0}});
    assert_contains(
        run_assay(0, "table a p --variants slow,fast --over slow --label fast=ours").out,
        "| n | slow (s) | ours (speed-up) |\n"
        "|---|--:|--:|\n"
        "| 1 | 1.00 ± 0.01 | **2.00 ± 0.05** |\n"
        "| 4 | 2.00 ± 0.02 | **8.00 ± 0.17** |\n"
        "| geometric mean | 1.41 ± 0.02 | **4.00 ± 0.06** |\n");
    assert_contains(run_assay(0, "table a p --over fast --no-intervals").out,
                    "| 4 | **0.250** | 0.125 |");
}

static void ties_are_all_bold(void **state)
{
    (void)state;
    write_results("a", (made_row[]){{"u", 1, 1, .margin = 0.1},
                                    {"v", 1, 1.1, .margin = 0.1},
                                    {"w", 1, 1.3, .margin = 0.1},
                                    {"u", 2, .seconds = 1},
                                    {"v", 2, .seconds = 1.1},
                                    {"w", 2, .seconds = 0.9},
                                    {0}});
    const char *text = run_assay(0, "table a p --no-intervals").out;
    assert_contains(text, "| 1 | **1.00** | **1.10** | 1.30 |");
    assert_contains(text, "| 2 | 1.00 | 1.10 | **0.900** |");
    assert_contains(run_assay(0, "table a p --no-intervals --unit GFLOP/s").out,
                    "| 2 | 2.00 | 1.82 | **2.22** |");
}

static void a_mean_is_over_the_cases_that_all_variants_ran(void **state)
{
    (void)state;
    write_results(
        "a", (made_row[]){RACE, {"fast", 8, .seconds = 90}, {"slow", 8, .status = "skip"}, {0}});
    const char *text = run_assay(0, "table a p --no-intervals --unit s").out;
    assert_contains(text, "| 8 | 90.0 | skip |\n| geometric mean | **0.354** | 1.41 |");
    assert_contains(text, "over the 2 of 3 lines");
}

static void one_seeds_failure_or_doubt_marks_the_cell(void **state)
{
    (void)state;
    write_results("a", (made_row[]){RACE,
                                    {"fast", 1, .seed = 2, .status = "fail"},
                                    {"slow", 4, 2, .seed = 2, .note = "doubtful: busy"},
                                    {0}});
    const char *text = run_assay(0, "table a p --no-intervals --unit s").out;
    assert_contains(text, "| 1 | fail | 1.00 |\n| 4 | **0.250** | 2.00? |");
    assert_contains(text, "fast did not pass");
    run_assay(0, "table a p n=4 --no-intervals --unit s -o t.csv");
    assert_contains(contents("t.csv"), "slow doubtful\r\n4,0.25,1,0,2,0,1\r\n");
}

static void ratios_can_be_over_another_folder(void **state)
{
    (void)state;
    write_results("old", (made_row[]){{"v", 1, .seconds = 3}, {0}});
    write_results("new", (made_row[]){{"v", 1, .seconds = 2}, {0}});
    assert_contains(run_assay(0, "table old new p --over old --no-intervals").out,
                    "| 1 | 3.00 | **1.50** |");
}

static void each_format_keeps_labels_as_text(void **state)
{
    (void)state;
    write_results("a", (made_row[]){RACE, {0}});
    run_assay(0, "table a p --label 'fast==a|b & 5%, c' -o t.tex");
    assert_contains(contents("t.tex"),
                    "\\toprule\nn & =a\\ensuremath{|}b \\& 5\\%, c & slow \\\\\n");
    assert_contains(contents("t.tex"), "\\midrule\ngeometric mean & \\textbf{");
    run_assay(0, "table a p --label 'fast==a|b & 5%, c' -o t.md");
    assert_contains(contents("t.md"), "| =a\\|b \\& 5%, c (s) |");
    run_assay(0, "table a p --label 'fast==a|b & 5%, c' -o t.csv");
    assert_contains(contents("t.csv"), "n,\"'=a|b & 5%, c (s)\",");
    assert_contains(contents("t.csv"), "\r\n1,0.5,0.495,0.505,1,0,1,0.99,1.01,0,0\r\n");
}

static void results_are_never_overwritten(void **state)
{
    (void)state;
    write_results("a", (made_row[]){RACE, {0}});
    assert_contains(run_assay(2, "table a p -o a/p.csv").err, "folder of results");
    assert_contains(run_assay(2, "table a p -o a/manifest.json").err, ".tex, .md or .csv");
    run_assay(0, "table a p");
}

static void a_sweeps_samples_give_the_intervals(void **state)
{
    (void)state;
    run_assay(0, "sweep det n=4,8 threads=1 variant=cpu,lapack --samples 8 --out a");
    const char *text = run_assay(0, "table a det --over lapack").out;
    assert_contains(text, "cpu (speed-up)");
    assert_contains(text, " ± ");
    assert_contains(text, "| geometric mean |");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(speedups_have_intervals_a_best_and_a_mean),
        IN_SCRATCH(ties_are_all_bold),
        IN_SCRATCH(a_mean_is_over_the_cases_that_all_variants_ran),
        IN_SCRATCH(one_seeds_failure_or_doubt_marks_the_cell),
        IN_SCRATCH(ratios_can_be_over_another_folder),
        IN_SCRATCH(each_format_keeps_labels_as_text),
        IN_SCRATCH(results_are_never_overwritten),
        IN_SCRATCH(a_sweeps_samples_give_the_intervals),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
