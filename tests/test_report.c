/* How `assay report` reads folders, and the table of each problem. */
#include "results/table.h"
#include "support/reports.h"

#include <stdio.h>
#include <string.h>

static void assert_refused(const char *message)
{
    const failure why = report((char *[]){"a"}, 1);
    assert_int_equal(why.status, EXIT_BAD_INPUT);
    assert_contains(why.message, message);
    assert_int_equal(count_files("a/figures"), 0);
}

static void a_spreadsheets_copy_reads_the_same(void **state)
{
    (void)state;
    write_file(".", "t.csv", "\xEF\xBB\xBF\"a\",b\r\n\r\n1E-03,\"x, \"\"y\"\"\nz\"\r\n,\r\n2,");
    table csv;
    failure why;
    double value;
    assert_true(table_scan(&csv, "t.csv", (table_reading){0}, &why));
    assert_int_equal(csv.row_count, 2);
    assert_true(table_number(&value, &csv, 0, "a", &why) && value == 1e-3);
    assert_string_equal(table_text(&csv, 0, "b"), "x, \"y\"\nz");
    assert_string_equal(table_text(&csv, 1, "b"), "");
    assert_int_equal(csv.rows[0].line, 3);
    assert_int_equal(csv.rows[1].line, 6);
    table_free(&csv);
}

static void a_damaged_csv_is_refused_with_its_line(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "a/p.csv:1: there is no header"},
        {"variant,variant\n", "a/p.csv:1: two columns"},
        {"variant,size\n", "a/p.csv:1: there is no column named 'device'"},
        {HEADER SQUARE "p,cpu,cp", "a/p.csv:4: 3 fields"},
        {HEADER "\np,\"cpu\n" SQUARE, "a/p.csv:3: a quotation mark is never closed"},
        {HEADER "p,c\"pu\n", "a/p.csv:2: a quotation mark is out of place"},
        {HEADER SQUARE PASS("cpu", "8,8,mul", "1 ms"), "a/p.csv:4: median_s is '1 ms'"},
        {HEADER PASS("cpu", "8,8,mul", "nan"), "a/p.csv:2: median_s is 'nan'"},
        {ERROR_HEADER CHECKED("cpu", "8,f64,random", "fail,big,4"), "a/p.csv:2: error is 'big'"},
        {HEADER UNTIMED("cpu", "8,8,mul", "good", ""), "a/p.csv:2: status is 'good'"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_folder("a", cases[i][0]);
        assert_refused(cases[i][1]);
    }
}

static void a_bad_manifest_is_refused(void **state)
{
    (void)state;
    assert_refused("a/manifest.json: No such file");
    write_folder("a", HEADER SQUARE);
    write_file("a", "manifest.json", "{\n\"format\":");
    assert_refused("a/manifest.json:2:");
    write_file("a", "manifest.json", "[]");
    assert_refused("a/manifest.json: a manifest needs");
    write_file("a", "manifest.json", "{\"format\": 2}");
    assert_refused("a/manifest.json: format 2");
}

static void tables_need_no_gnuplot_and_hide_nothing(void **state)
{
    (void)state;
    write_folder("a", HEADER SQUARE UNTIMED("a|b", "64,64,mul", "skip", "needs 9 GB")
                          UNTIMED("a|b", "128,128,mul", "skip", "needs 36.5 GB")
                              UNTIMED("cpu", "256,256,mul", "fail", "\"1, not\n0\""));
    const failure why = report_without_gnuplot("a");
    assert_int_equal(why.status, EXIT_MACHINE_LACKS);
    assert_contains(why.message, "gnuplot-nox");
    assert_string_equal(contents("printed"), "p: median time\n"
                                             "m=n, op=mul, family=random, seed=1, cache=cold\n"
                                             "Chip\n\n"
                                             "  n        cpu        a|b\n"
                                             "     4 threads  4 threads\n"
                                             " 64    1.00 ms       skip\n"
                                             "128    12.3 ms       skip\n"
                                             "256       fail          -\n\n"
                                             "fail: cpu (1 row, at n=256): 1, not 0\n"
                                             "skip: a|b (2 rows, first at n=64): needs 9 GB\n\n");
    assert_contains(contents("a/figures/p.md"), "| n | cpu (4 threads) | a\\|b (4 threads) |\n"
                                                "|--:|--:|--:|\n"
                                                "| 64 | 1.00 ms | skip |\n");
}

static void a_doubtful_time_is_marked_and_explained(void **state)
{
    (void)state;
    write_folder("a", HEADER SQUARE PASS("cpu", "256,256,mul", "2"));
    report_without_gnuplot("a");
    assert_null(strchr(contents("printed"), '?'));
    write_folder("a",
                 HEADER SQUARE ROW("cpu", "256,256,mul", "pass,2,2,2,1,madd/s,0.5,doubtful: busy"));
    report_without_gnuplot("a");
    assert_contains(contents("printed"), " 2.00 s?\n");
    assert_contains(contents("printed"), "?: cpu (1 row, at n=256): doubtful: busy\n");
}

static void a_variant_that_starts_late_keeps_its_place(void **state)
{
    (void)state;
    write_folder("a", HEADER PASS("x", "8,8,mul", "1") PASS("z", "8,8,mul", "3")
                          PASS("x", "9,9,mul", "1") PASS("y", "9,9,mul", "2"));
    report_without_gnuplot("a");
    assert_contains(contents("a/figures/p.md"),
                    "| 8 | 1.00 s | - | 3.00 s |\n| 9 | 1.00 s | 2.00 s | - |\n");
}

static void verdicts_make_a_table_and_no_figure(void **state)
{
    (void)state;
    write_folder("a", HEADER UNTIMED("cpu", "0,0,mul", "pass", ""));
    assert_int_equal(report_without_gnuplot("a").status, EXIT_FINE);
    assert_contains(contents("a/figures/p.md"), "| 0 | pass |");
    assert_int_equal(count_files("a/figures/*.svg"), 0);
}

static void names_and_notes_stay_text_in_every_markup(void **state)
{
    (void)state;
    write_folder("a", HEADER PASS("<b>&\\input{x}", "8,8,mul", "1e-5")
                          UNTIMED("[x]", "8,8,mul", "fail", "50% of $a_1^2 #1 ~ <script>"));
    rename("a/p.csv", "a/p \"#1.csv");
    report_without_gnuplot("a");
    const char *text = contents("a/figures/p \"#1.tex");
    assert_contains(text, "n & \\textless{}b\\textgreater{}\\&\\texttt{\\char92}input"
                          "\\texttt{\\char123}x\\texttt{\\char125} & {[}x] \\\\\n");
    assert_contains(text, "8 & 10.0 \\ensuremath{\\mu}s & fail \\\\\n");
    assert_contains(text, "50\\% of {\\char36}a\\texttt{\\char95}1\\texttt{\\char94}2 \\#1");
    assert_null(strstr(contents("a/figures/values.tex"), "\\input"));
    text = contents("a/figures/index.html");
    assert_contains(text, ">&lt;b&gt;&amp;\\input{x}<");
    assert_contains(text, "src=\"p%20%22%231-rate.svg\" alt=\"p &quot;#1-rate\"");
    assert_null(strstr(text, "<script"));
}

static void values_hold_the_last_of_repeated_rows_and_every_runs_facts(void **state)
{
    (void)state;
    write_folder("a", HEADER PASS("cpu", "8,8,mul", "0.125") PASS("cpu", "8,8,mul", "0.25"));
    write_text("a/manifest.json",
               "{\"format\": 1, \"runs\": [{\"cpu\": {\"name\": \"A&B\", \"threads\": 4}},"
               "{\"cpu\": {\"name\": \"C\", \"threads\": 4}, \"ceilings\": [{},"
               "{\"name\": \"memory\", \"device\": \"cpu\", \"rate\": 1.5e10}]}]}");
    report_without_gnuplot("a");
    const char *text = contents("a/figures/values.tex");
    assert_contains(text, "\\assayfact{cpu.name}{A\\&B and C}\n\\assayfact{cpu.threads}{4}\n"
                          "\\assayfact{ceilings.cpu.memory}{1.5e+10}\n\\assayfact{finished}{true}\n"
                          "\\assayrow{p}{cpu}{ ");
    assert_contains(text, " n=8 m=8 op=mul family=random seed=1 status=pass median_s=0.25 ");
    assert_null(strstr(text, "0.125"));
    assert_contains(contents("a/figures/machine.md"), "| cpu.name | A\\&B and C |");
}

static void values_take_a_problem_whole_from_the_first_folder_that_has_it(void **state)
{
    (void)state;
    need_gnuplot();
    write_folder("a", HEADER PASS("cpu", "8,8,mul", "0.125"));
    write_folder("b", HEADER PASS("other", "8,8,mul", "0.25"));
    write_file("b", "q.csv", HEADER PASS("cpu", "8,8,mul", "0.375"));
    assert_int_equal(report((char *[]){"a", "b"}, 2).status, EXIT_FINE);
    const char *text = contents("a/figures/values.tex");
    assert_contains(text, "\\assayfolder{a}\n\\assayfact{cpu.name}{Chip}\n");
    assert_contains(text, " median_s=0.125 ");
    assert_null(strstr(text, "other"));
    assert_contains(strstr(text, "\\assayfolder{b}\n"), "\\assayrow{q}{cpu}{ ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_spreadsheets_copy_reads_the_same),
        IN_SCRATCH(a_damaged_csv_is_refused_with_its_line),
        IN_SCRATCH(a_bad_manifest_is_refused),
        IN_SCRATCH(tables_need_no_gnuplot_and_hide_nothing),
        IN_SCRATCH(a_doubtful_time_is_marked_and_explained),
        IN_SCRATCH(a_variant_that_starts_late_keeps_its_place),
        IN_SCRATCH(verdicts_make_a_table_and_no_figure),
        IN_SCRATCH(names_and_notes_stay_text_in_every_markup),
        IN_SCRATCH(values_hold_the_last_of_repeated_rows_and_every_runs_facts),
        IN_SCRATCH(values_take_a_problem_whole_from_the_first_folder_that_has_it),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
