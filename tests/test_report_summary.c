/* The tables and the figure that `assay report` makes across all problems. */
#include "support/reports.h"

#include <stdio.h>
#include <string.h>

static const char RACE[] = RACE_HEADER TIMED("cuda", "tuned", GPU, "8", "0.001")
    TIMED("cuda", "tuned", GPU, "16", "0.002") TIMED("cuda", "tuned", GPU, "64", "0.004")
        TIMED("old", "baseline", GPU, "64", "0.07") TIMED("lib", "peer", "cpu,1", "8", "9")
            TIMED("lib", "peer", "cpu,1", "16", "8") TIMED("lib", "peer", "cpu,2", "16", "2.468")
                TIMED("judge", "reference", "cpu,1", "16", "1")
                    TIMED("cpu", "tuned", "cpu,2", "16", "1")
                        TIMED("cpu", "tuned", "cpu,1", "16",
                              "16") "cuda,tuned,cuda,,cold,128,random,fail,1e-9,,1,madd/s,\n"
                                    "cuda,tuned,cuda,,cold,256,easy,pass,1e-9,,1,madd/s,\n";

static void the_longest_curve_is_quoted_at_its_largest_size(void **state)
{
    (void)state;
    write_folder("a", RACE);
    report_without_gnuplot("a");
    const char *text = contents("a/figures/summary-cuda.md");
    assert_contains(text, "| p | n=64 | 4.00 ms | 18× old | 1200× lib, 2 threads, at n=16 | 50% |");
    assert_contains(text, "- Chip\n");
    assert_contains(text, "- cuda failed on 1 of its rows of p.\n");
    assert_contains(text, "Not measured: gf2-mul, ");
    assert_contains(contents("a/figures/summary-cpu.md"),
                    "| p | n=16, 1 thread | 16.0 s | - | 0.50× lib | 50% |");
}

static void a_usual_size_is_preferred_and_unusual_settings_are_named(void **state)
{
    (void)state;
    write_folder("a", "variant,device,threads,cache,n,batch,type,count,family,status,median_s,rate,"
                      "rate_unit,throttled\n"
                      "cuda,cuda,,cold,2048,1,f32,2048,graded,pass,1,1,x,3\n"
                      "cuda,cuda,,cold,4096,1,f32,4096,graded,pass,2,1,x,0\n");
    rename("a/p.csv", "a/tridiag-eig.csv");
    report_without_gnuplot("a");
    const char *text = contents("a/figures/summary-cuda.md");
    assert_contains(text,
                    "| tridiag-eig | n=2048, type=f32, family=graded | 1.00 s\\* | - | - | - |");
    assert_null(strstr(strstr(text, "Not measured"), "tridiag-eig"));
    assert_int_equal(count_files("a/figures/summary-cpu*"), 0);
}

static void overlaid_folders_are_not_compared_with_each_other(void **state)
{
    (void)state;
    need_gnuplot();
    char *folders[] = {"a", "`touch ran`_b"};
    write_folder(folders[0], RACE_HEADER TIMED("cuda", "tuned", GPU, "8", "1"));
    write_folder(folders[1], RACE_HEADER TIMED("cuda", "tuned", GPU, "8", "2")
                                 TIMED("old", "baseline", GPU, "8", "5"));
    assert_int_equal(report(folders, 2).status, EXIT_FINE);
    assert_contains(contents("a/figures/summary-cuda.md"), "| p | a | n=8 | 1.00 s | - | - |");
    const char *svg = contents("a/figures/summary.svg");
    assert_contains(svg, ">`touch ran`_b: cuda over old<");
    assert_contains(svg, ">2.5× at n=8<");
    assert_contains(svg, ">No comparison was measured for gf2-mul, ");
    assert_int_equal(count_files("ran*"), 0);
}

static void the_reference_is_drawn_only_where_there_is_no_rival(void **state)
{
    (void)state;
    need_gnuplot();
    write_folder("a", RACE_HEADER TIMED("cuda", "tuned", GPU, "8", "1")
                          TIMED("old", "baseline", GPU, "8", "2")
                              TIMED("cpu", "tuned", "cpu,1", "8", "4")
                                  TIMED("judge", "reference", "cpu,1", "8", "12"));
    assert_int_equal(report((char *[]){"a"}, 1).status, EXIT_FINE);
    const char *svg = contents("a/figures/summary.svg");
    assert_contains(svg, ">cpu, 1 thread, over judge<");
    assert_contains(svg, ">3.0× at n=8<");
    assert_null(strstr(svg, "cuda over judge"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(the_longest_curve_is_quoted_at_its_largest_size),
        IN_SCRATCH(a_usual_size_is_preferred_and_unusual_settings_are_named),
        IN_SCRATCH(overlaid_folders_are_not_compared_with_each_other),
        IN_SCRATCH(the_reference_is_drawn_only_where_there_is_no_rival),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
