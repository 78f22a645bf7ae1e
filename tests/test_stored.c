/* What report, compare and merge share: the schema, the manifest's descriptions and the reader. */
#include "support/reports.h"

#include "plan/validate.h"
#include "results/schema.h"

#include <string.h>

#define SWEEP                                                                                      \
    "sweep copy pages=1,2,8 order=down --samples 2 --plugin \"$PLUGINS\"/described.so --out run"

/* As a spreadsheet might: the columns in reverse, and every cell in quotes. */
#define REVERSE_COLUMNS(file)                                                                      \
    "tr -d '\\r' <" file " | awk -F, '{ for (i = NF; i > 0; i--)"                                  \
    " printf \"\\\"%s\\\"%s\", $i, (i > 1 ? \",\" : \"\\n\") }' >saved && mv saved " file

static void a_plugins_problem_is_reported_without_the_plugin(void **state)
{
    (void)state;
    need_gnuplot();
    run_assay(0, SWEEP);
    run_assay(0, "report run");
    assert_contains(contents("run/figures/summary-cpu.md"),
                    "| copy | pages=2, order=down, 1 thread |");
    assert_contains(contents("run/figures/copy-speedup.svg"), ">memory (KiB)<");
    assert_contains(contents("run/figures/copy-speedup.svg"), ">96<");
    assert_int_equal(run_script("time", "run/copy.csv", "own", (char *[3]){"spare=pages"}), 0);
    assert_contains(contents("own.svg"), ">memory (KiB)<");
}

static void columns_may_be_moved_and_added(void **state)
{
    (void)state;
    run_assay(0, SWEEP);
    run_shell("cp -r run moved && sed -i '1s/^/mine,/; 2,$s/^/x,/' moved/copy.csv");
    run_shell(REVERSE_COLUMNS("moved/copy.csv"));
    run_shell(REVERSE_COLUMNS("moved/copy.samples.csv"));
    report_without_gnuplot("run");
    report_without_gnuplot("moved");
    run_shell("for table in run/figures/*.md; do cmp $table moved/${table#*/} || exit; done");
    assert_null(strstr(run_assay(0, "compare run moved").out, "only in"));
    run_assay(0, "merge moved --out back");
    run_shell("cmp run/copy.samples.csv back/copy.samples.csv &&"
              "sed 's/,\\(mine\\|x\\)\\r/\\r/' back/copy.csv | cmp - run/copy.csv");
    run_shell("sed -i 1s/pages/sheets/ moved/copy.csv");
    assert_contains(run_assay(2, "report moved").err, "the axis 'pages'");
}

static void an_undescribed_problem_gets_its_axes_from_the_header(void **state)
{
    (void)state;
    write_folder("a",
                 "variant,device,threads,cache,n,bytes,family,status,median_s,rate,rate_unit,mine\n"
                 "v,cuda,,cold,8,3,f,pass,1,1,x,5\n");
    report_without_gnuplot("a");
    assert_contains(contents("printed"), "\nbytes=3, family=f, cache=cold\n");

    write_folder("b", "family,status,median_s,rate,n,rate_unit,cache,variant,op,device,threads\n"
                      "f,pass,1,1,8,x,cold,v,mul,cuda,\n");
    report_without_gnuplot("b");
    assert_contains(contents("printed"), "\nop=mul, family=f, cache=cold\n");
    assert_contains(contents("b/figures/p.md"), "| 8 | 1.00 s |");
}

static void a_report_leaves_out_an_unfinished_sweeps_torn_line(void **state)
{
    (void)state;
    run_assay(0, SWEEP);
    run_shell("truncate -s -40 run/copy.csv");
    assert_contains(run_assay(2, "report run").err, "run/copy.csv:7:");
    run_shell("sed -i /finished/s/true/false/ run/manifest.json");
    report_without_gnuplot("run");
    assert_contains(contents("run/figures/copy.md"), "s | - |\n");
}

static void a_later_pass_does_not_hide_a_failure(void **state)
{
    (void)state;
    write_folder("a", HEADER UNTIMED("cpu", "8,8,mul", "fail", "") PASS("cpu", "8,8,mul", "1"));
    report_without_gnuplot("a");
    assert_contains(contents("a/figures/p.md"), "| 8 | fail |");
}

/* A column either bars its name from axes or gives way to them, so no header has a name twice. */
static void any_axis_that_is_allowed_has_a_column_of_its_own(void **state)
{
    (void)state;
    string_list usual = schema_header(&(string_list){0}, TABLE_ROWS);
    for (char **name = usual.items; *name; name++) {
        string_list header = schema_header(&(string_list){name, 1}, TABLE_ROWS);
        assert_int_equal(header.count, usual.count);
        assert_int_equal(is_reserved_name(*name),
                         (size_t)(name - usual.items) <= strings_find(&usual, "note"));
        strings_free(&header);
    }
    strings_free(&usual);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_plugins_problem_is_reported_without_the_plugin),
        IN_SCRATCH(columns_may_be_moved_and_added),
        IN_SCRATCH(an_undescribed_problem_gets_its_axes_from_the_header),
        IN_SCRATCH(a_report_leaves_out_an_unfinished_sweeps_torn_line),
        IN_SCRATCH(a_later_pass_does_not_hide_a_failure),
        IN_SCRATCH(any_axis_that_is_allowed_has_a_column_of_its_own),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
