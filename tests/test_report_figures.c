/* The figures of times, from `assay report` and by hand. */
#include "support/reports.h"
#include "support/results.h"

#include "support/memory.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void one_slice_makes_one_figure(void **state)
{
    (void)state;
    need_gnuplot();
    /* m meets n at 64 without following it. */
    write_folder("a", HEADER PASS("cpu", "64,64,mul", "1") PASS("cpu", "100,64,mul", "2"));
    assert_int_equal(report((char *[]){"a"}, 1).status, EXIT_FINE);
    assert_int_equal(count_files("a/figures/p-rate*"), 3);
    assert_memory_equal(contents("a/figures/p-rate.pdf"), "%PDF", 4);
    assert_memory_equal(contents("a/figures/p-rate.png"), "\x89PNG", 4);
    const char *svg = contents("a/figures/p-rate.svg");
    assert_contains(svg, "m=64, op=mul");
    assert_contains(svg, "rate (madd/s)");
    assert_contains(svg, ">CPU ceiling, 4 threads<");
    assert_contains(svg, ">64<");
    assert_contains(svg, ">100<");
    assert_null(strstr(svg, "doubtful"));
}

static void a_doubtful_time_has_a_ring(void **state)
{
    (void)state;
    need_gnuplot();
    write_folder("a",
                 HEADER SQUARE ROW("cpu", "256,256,mul", "pass,2,2,2,1,madd/s,0.5,doubtful: busy"));
    assert_int_equal(report((char *[]){"a"}, 1).status, EXIT_FINE);
    assert_contains(contents("a/figures/p-time.svg"), ">doubtful<");
}

static void a_single_point_without_a_ceiling_is_drawn(void **state)
{
    (void)state;
    need_gnuplot();
    write_folder("a", HEADER ROW("mine", "7,7,mul", "pass,1,,,343,madd/s,,"));
    assert_int_equal(report((char *[]){"a"}, 1).status, EXIT_FINE);
    assert_contains(contents("a/figures/p-rate.svg"), ">mine, 4 threads<");
    assert_null(strstr(contents("a/figures/p-rate.svg"), "ceiling"));
}

static void unlike_rows_get_figures_of_their_own(void **state)
{
    (void)state;
    need_gnuplot();
    write_folder("a", HEADER SQUARE PASS("wide", "500,64,mul", "1") PASS("cpu", "8,8,a/b", "1")
                          PASS("cpu", "8,8,a b", "1"));
    assert_int_equal(report((char *[]){"a"}, 1).status, EXIT_FINE);
    assert_int_equal(count_files("a/figures/p-rate*.svg"), 4);
    assert_contains(contents("a/figures/p-rate-m-n-op-a-b.svg"), "p: m=n, op=a/b");
    assert_contains(contents("a/figures/p-rate-m-n-op-a-b-2.svg"), "p: m=n, op=a b");
    assert_null(strstr(contents("a/figures/p-rate-m-n-op-mul.svg"), "wide"));
    const char *fixed = contents("a/figures/p-rate-m-64-op-mul.svg");
    assert_contains(fixed, ">64<");
    assert_null(strstr(fixed, ">128<"));
}

static void overlaid_names_stay_text(void **state)
{
    (void)state;
    need_gnuplot();
    char *folders[] = {"|touch ran", "runs/old/"};
    write_folder(folders[0], HEADER PASS("\"`touch ran` @a_b, \"\"c\"\"\\n1\"", "8,8,mul", "1"));
    write_folder(folders[1], HEADER SQUARE);
    assert_int_equal(report(folders, 2).status, EXIT_FINE);
    const char *svg = contents("|touch ran/figures/p-rate.svg");
    assert_contains(svg, ">|touch ran: `touch ran` @a_b, \"c\"\\n1, 4 threads<");
    assert_contains(svg, ">old: cpu, 4 threads<");
    assert_int_equal(count_files("ran*"), 0);
    assert_int_equal(count_files("runs/old/figures"), 0);
}

static void the_script_reads_a_sweeps_csv(void **state)
{
    (void)state;
    need_gnuplot();
    write_folder("<a",
                 "\xEF\xBB\xBF" HEADER "\r\n\r\n" UNTIMED("m4ri", "8,8,mul", "skip", "\"a\nb\"")
                     SQUARE PASS("adder", "64,64,addmul", "1"));
    assert_int_equal(run_script("rate", "<a/p.csv", "|out", (char *[3]){0}), 0);
    assert_contains(contents("|out.svg"), ">p<");
    assert_contains(contents("|out.svg"), ">cpu, 4 threads<");
    assert_null(strstr(contents("|out.svg"), "adder"));
    assert_int_equal(run_script("rate", "<a/p.csv", "|out", (char *[3]){"op=addmul"}), 0);
    assert_contains(contents("|out.svg"), ">adder, 4 threads<");
    assert_int_equal(run_script("rate", "<a/p.csv", "|out", (char *[3]){"op=none"}), 2);
}

static void repeated_rows_are_drawn_at_their_mean(void **state)
{
    (void)state;
    need_gnuplot();
    write_folder("mean", HEADER SQUARE PASS("cpu", "8,8,mul", "3"));
    write_folder("joined", HEADER SQUARE PASS("cpu", "8,8,mul", "2") "\xEF\xBB\xBF" HEADER PASS(
                               "cpu", "8,8,mul", "4"));
    assert_int_equal(run_script("transfers", "mean/p.csv", "out", (char *[3]){0}), 0);
    AUTO_FREE char *mean = format_text("%s", contents("out.svg"));
    assert_int_equal(run_script("transfers", "joined/p.csv", "out", (char *[3]){0}), 0);
    assert_string_equal(contents("out.svg"), mean);
}

static void a_running_sweep_may_end_in_a_torn_line(void **state)
{
    (void)state;
    need_gnuplot();
    write_folder("a", HEADER SQUARE "p,cpu,cp");
    assert_int_equal(run_script("rate", "a/p.csv", "out", (char *[3]){0}), 2);
    write_file("a", "manifest.json", "{\"format\": 1, \"runs\": [{\"finished\": false}]}");
    assert_int_equal(run_script("rate", "a/p.csv", "out", (char *[3]){0}), 0);
}

static void the_scripts_arguments_stay_text(void **state)
{
    (void)state;
    need_gnuplot();
    char folder[] = "-it's $(touch ran) \xE9'`touch ran`;\n\"@é\\";
    write_folder(folder, HEADER PASS("\"`touch ran` it's, \"\"@a\"\"\"", "8,8,é'$x", "1")
                             PASS("other", "8,8,mul", "1"));
    char csv[sizeof folder + sizeof "/p.csv"];
    snprintf(csv, sizeof csv, "%s/p.csv", folder);
    assert_int_equal(
        run_script("rate", csv, "it's `touch ran`", (char *[3]){"op=é'$x,';touch ran;'"}), 0);
    assert_contains(contents("it's `touch ran`.svg"), ">`touch ran` it's, \"@a\", 4 threads<");
    assert_int_equal(count_files("ran*"), 0);
}

static void a_script_fails_with_the_status_of_its_cause(void **state)
{
    (void)state;
    need_gnuplot();
    write_folder("a", HEADER SQUARE);
    char *const mistakes[] = {"colour=red", "mul", "paper=wide"};
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        assert_int_equal(run_script("rate", "a/p.csv", "out", (char *[3]){mistakes[i]}), 2);
    }
    assert_int_equal(run_script("rate", "a/none.csv", "out", (char *[3]){0}), 2);
    assert_int_equal(run_script("speedup", "a/p.csv", "out", (char *[3]){0}), 2);
    assert_int_equal(count_files("out*"), 0);
    assert_int_equal(symlink("/dev/null", "out.svg"), 0);
    assert_int_equal(run_script("rate", "a/p.csv", "out", (char *[3]){0}), 3);
}

static void rivals_and_transfers_get_curves_of_their_own(void **state)
{
    (void)state;
    need_gnuplot();
    write_folder(
        "a",
        RACE_HEADER TIMED("cuda", "tuned", GPU, "8", "1") TIMED("cuda", "tuned", GPU, "16", "2")
            TIMED("old", "baseline", GPU, "8", "4") TIMED("cpu", "tuned", "cpu,1", "8", "3")
                TIMED("slow", "peer", "cpu,1", "8", "7") TIMED("wide", "peer", "cpu,2", "8", "6")
                    TIMED("gpulib", "peer", GPU, "16",
                          "5") "old,baseline,cuda,,cold,16,random,crash,,,,,\n");
    assert_int_equal(report((char *[]){"a"}, 1).status, EXIT_FINE);
    const char *svg = contents("a/figures/p-speedup.svg");
    assert_contains(svg, ">cuda over old<");
    assert_contains(svg, ">cuda over wide, 2 threads or over gpulib<");
    assert_contains(svg, ">cpu, 1 thread over slow, 1 thread<");
    assert_null(strstr(svg, "thread over old"));
    assert_contains(svg, "1 failed, 0 skipped");
    svg = contents("a/figures/p-transfers.svg");
    assert_contains(svg, ">cuda with transfers<");
    assert_contains(svg, ">cpu, 1 thread<");
    assert_null(strstr(svg, "slow"));
    assert_contains(contents("a/figures/p-time.svg"), ">GPU ceiling<");
    assert_contains(contents("a/figures/p-share.svg"), ">share of the ceiling (%)<");
    assert_contains(contents("a/figures/index.html"), "src=\"p-speedup.svg\"");

    /* A script's threads=1 leaves the GPU out, and that of assay plot does not. */
    assert_int_equal(run_script("rate", "a/p.csv", "out", (char *[3]){"threads=1"}), 0);
    assert_null(strstr(contents("out.svg"), "cuda"));
    run_assay(0, "plot a p threads=1 -o out.svg");
    assert_contains(contents("out.svg"), ">cuda<");
}

#define HASHED(rows) "lyra2,cpu,cpu,1,cold,64," rows ",8,random,pass,1,64,hashes/s\n"

static void any_axis_with_three_values_gets_a_curve(void **state)
{
    (void)state;
    need_gnuplot();
    write_folder("a", "problem,variant,device,threads,cache,batch,rows,cols,family,status,median_s,"
                      "rate,rate_unit\n" HASHED("4") HASHED("8") HASHED("64"));
    rename("a/p.csv", "a/lyra2.csv");
    assert_int_equal(report((char *[]){"a"}, 1).status, EXIT_FINE);
    assert_int_equal(count_files("a/figures/*-by-*.svg"), 1);
    const char *svg = contents("a/figures/lyra2-rate-by-rows.svg");
    assert_contains(svg, ">memory per hash (KiB)<");
    assert_contains(svg, ">batch=64, cols=8, family=random, cache=cold<");
    assert_contains(svg, ">6<");
    assert_contains(svg, ">48<");

    char *arguments[] = {"against=rows", "rows=4,8", "paper=3.2"};
    assert_int_equal(run_script("rate", "a/lyra2.csv", "out", arguments), 0);
    assert_contains(contents("out.svg"), ">cpu (1)<");
    assert_contains(contents("out.svg"), ">6<");
    assert_null(strstr(contents("out.svg"), ">48<"));
    assert_int_equal(run_script("rate", "a/lyra2.csv", "out", (char *[3]){"against=rate"}), 2);
}

static void a_brief_report_draws_only_the_overview(void **state)
{
    (void)state;
    need_gnuplot();
    write_results("a", (made_row[]){RACE, {"fast", 1, 0.6, .seed = 2}, {0}});
    run_assay(0, "report --brief a");
    assert_int_equal(count_files("a/figures/*.svg"), 0);
    assert_contains(contents("a/figures/overview/p-rate.svg"), ">the median of 2 seeds<");
    assert_contains(contents("a/figures/index.html"), "src=\"overview/p-rate.svg\"");
    assert_contains(contents("a/figures/p.md"), "600 ms");
    run_assay(2, "report --brief --all a");
    assert_null(strstr(run_assay(0, "report --summary a").out, "p: median time"));
}

static void a_thousand_seeds_get_the_overview(void **state)
{
    (void)state;
    need_gnuplot();
    enum { ROWS = 2000 };
    AUTO_FREE made_row *rows = allocate(ROWS + 1, sizeof *rows);
    for (int i = 0; i < ROWS; i++) {
        rows[i] = (made_row){"v", 1 + i % 2, 1, .seed = 1 + i / 2};
    }
    write_results("a", rows);
    assert_contains(run_assay(0, "report a").err, "--all");
    assert_int_equal(count_files("a/figures/*.svg"), 0);
    assert_contains(contents("a/figures/overview/p-rate.svg"), "1000 seeds");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(one_slice_makes_one_figure),
        IN_SCRATCH(a_doubtful_time_has_a_ring),
        IN_SCRATCH(a_single_point_without_a_ceiling_is_drawn),
        IN_SCRATCH(unlike_rows_get_figures_of_their_own),
        IN_SCRATCH(overlaid_names_stay_text),
        IN_SCRATCH(the_script_reads_a_sweeps_csv),
        IN_SCRATCH(repeated_rows_are_drawn_at_their_mean),
        IN_SCRATCH(a_running_sweep_may_end_in_a_torn_line),
        IN_SCRATCH(the_scripts_arguments_stay_text),
        IN_SCRATCH(a_script_fails_with_the_status_of_its_cause),
        IN_SCRATCH(rivals_and_transfers_get_curves_of_their_own),
        IN_SCRATCH(any_axis_with_three_values_gets_a_curve),
        IN_SCRATCH(a_brief_report_draws_only_the_overview),
        IN_SCRATCH(a_thousand_seeds_get_the_overview),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
