/* `assay claim`, and files of plots, tables and claims. */
#include "support/reports.h"
#include "support/results.h"

#include "support/memory.h"

#include <string.h>

static void a_claim_needs_the_whole_interval(void **state)
{
    (void)state;
    write_results("a", (made_row[]){RACE, {0}});
    assert_contains(run_assay(0, "claim a p --over slow --at-least 1.9").out, "holds on 2 rows");
    const char *err = run_assay(1, "claim a p --over slow --at-least 1.99").err;
    assert_contains(
        err,
        "a/p.csv:2: p n=1 op=mul family=random seed=1 variant=fast threads=1: 2, from 1.96 to");
    assert_null(strstr(err, "n=4"));
    run_assay(0, "claim a p n=4 --over slow --at-least 7");
    run_assay(0, "claim a p --over slow --at-least 3.9 --mean");
    run_assay(1, "claim a p --over slow --at-least 4 --mean");
    run_assay(0, "claim a p variant=fast --unit ms --at-most 506");
    run_assay(1, "claim a p variant=fast --unit ms --at-most 504");
}

static void a_flawed_row_supports_nothing(void **state)
{
    (void)state;
    const struct {
        made_row own, rival;
        const char *reason;
    } flaws[] = {
        {{"fast", 8, .status = "fail"}, {"slow", 8, .seconds = 9}, "it did not pass"},
        {{"fast", 8, .seconds = 1}, {"slow", 8, .status = "crash"}, "slow did not pass"},
        {{"fast", 8, .seconds = 1},
         {"slow", 8, 9, .note = "doubtful: busy"},
         "slow has a doubtful time"},
        {{"fast", 8, .status = "skip"}, {"slow", 8, .seconds = 9}, "it has no time"},
        {{"fast", 8, .seconds = 1}, {0}, "its rival has no row"},
    };
    for (size_t i = 0; i < sizeof flaws / sizeof *flaws; i++) {
        write_results("a", (made_row[]){RACE, flaws[i].own, flaws[i].rival, {0}});
        assert_contains(run_assay(1, "claim a p --over slow --at-least 1.5").err, flaws[i].reason);
        assert_contains(run_assay(1, "claim a p --over slow --at-least 1.5 --mean").err,
                        flaws[i].reason);
    }
}

static void a_claim_about_rows_that_are_not_there_is_refused(void **state)
{
    (void)state;
    write_results("a", (made_row[]){RACE, {"slow", 8, .seconds = 1}, {0}});
    assert_contains(run_assay(2, "claim a p n=1,2 --over slow --at-least 1").err, "n=2");
    assert_contains(run_assay(2, "claim a p n=1,8 --over slow --at-least 1").err,
                    "fast has no row with n=8");
    run_assay(2, "claim a p variant=slow --over slow --at-least 1");
    run_assay(2, "claim a p --over slow --at-least nan");
    run_assay(2, "claim a p --over slow");
}

static void a_bound_does_not_outlive_its_support(void **state)
{
    (void)state;
    write_results("a", (made_row[]){RACE, {0}});
    run_assay(0, "claim a p --over slow --at-least 1.5 -o c.tex");
    assert_string_equal(contents("c.tex"), "1.5%\n");
    run_assay(1, "claim a p --over slow --at-least 3 -o c.tex");
    assert_int_equal(count_files("c.tex"), 0);
}

static void a_file_builds_everything_from_its_own_folder(void **state)
{
    (void)state;
    need_gnuplot();
    write_results("my paper/a", (made_row[]){RACE, {0}});
    write_text("my paper/figures.txt",
               "\xEF\xBB\xBF# as Windows saves it\r\n"
               "set --label 'fast=our #1' --width 4in --label absent=x\r\n\r\n"
               "assay plot a p \\\r\n\t--unit=s -o out/f.svg  # a comment\r\n"
               "table a p --label \"fast=its own\" -o t.md\r\n"
               "claim a p --over slow --at-least 1.5");
    assert_contains(run_assay(0, "figures 'my paper/figures.txt'").out, "holds");
    assert_contains(contents("my paper/out/f.svg"), ">our #1<");
    assert_contains(contents("my paper/t.md"), "its own");
}

static void a_false_claim_stops_the_file(void **state)
{
    (void)state;
    write_results("a", (made_row[]){RACE, {"fast", 8, .seconds = 1}, {0}});
    write_text("f", "\nclaim p --over slow --at-least 3\ntable p -o t.md\n");
    const char *err = run_assay(1, "figures --skip-missing f a").err;
    assert_contains(err, "a/p.csv:2: p n=1");
    assert_contains(err, "f:2: the claim that the speed-up over slow is at least 3");
    assert_int_equal(count_files("t.md"), 0);
}

static void missing_rows_are_skipped_only_if_asked(void **state)
{
    (void)state;
    write_results("a", (made_row[]){RACE, {"fast", 8, .seconds = 1}, {0}});
    write_text("f", "table q -o q.md\nclaim p --over slow --at-least 1 -o c.tex\n"
                    "table p --variants absent,fast -o p.md\n");
    run_assay(2, "figures f a");
    assert_contains(run_assay(0, "figures --skip-missing --out made f a").err,
                    "skipped made/c.tex");
    assert_int_equal(count_files("made/*"), 1);
    assert_contains(contents("made/p.md"), "fast");
}

static void a_bad_line_is_named_before_any_is_run(void **state)
{
    (void)state;
    static const char *const mistakes[][2] = {
        {"draw a p", "kind of line 'draw'"},
        {"table a p --kind bars", "no option --kind"},
        {"table a p --label 'x", "never closed"},
        {"table a p --over", "needs a value"},
        {"set --over slow", "cannot be set"},
        {"table a p -o t.md", "an earlier line writes"},
        {"table p", "give a folder"},
    };
    write_results("a", (made_row[]){RACE, {0}});
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        AUTO_FREE char *text = format_text("table a p -o t.md\n%s\n", mistakes[i][0]);
        write_text("f", text);
        const char *err = run_assay(2, "figures f").err;
        assert_contains(err, "f:2: ");
        assert_contains(err, mistakes[i][1]);
    }
    assert_int_equal(count_files("t.md"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_claim_needs_the_whole_interval),
        IN_SCRATCH(a_flawed_row_supports_nothing),
        IN_SCRATCH(a_claim_about_rows_that_are_not_there_is_refused),
        IN_SCRATCH(a_bound_does_not_outlive_its_support),
        IN_SCRATCH(a_file_builds_everything_from_its_own_folder),
        IN_SCRATCH(a_false_claim_stops_the_file),
        IN_SCRATCH(missing_rows_are_skipped_only_if_asked),
        IN_SCRATCH(a_bad_line_is_named_before_any_is_run),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
