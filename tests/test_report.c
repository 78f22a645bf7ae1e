/* `assay report` and its CSV reader, on folders written here. Each test runs in an empty folder. */
#include "report/report.h"
#include "results/table.h"
#include "support/memory.h"
#include "support/paths.h"
#include "support/testing.h"

#include <fcntl.h>
#include <glob.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define MANIFEST "{\"format\": 1, \"runs\": [{\"cpu\": {\"name\": \"Chip\"}, \"gpu\": null}]}"
#define HEADER                                                                                     \
    "problem,variant,device,threads,cache,n,m,op,family,input,seed,status,median_s,ci_low_s,"      \
    "ci_high_s,rate,rate_unit,ceiling_fraction,note\n"
#define ROW(variant, axes, rest) "p," variant ",cpu,4,cold," axes ",random,,1," rest "\n"
#define PASS(variant, axes, time) ROW(variant, axes, "pass," time ",1e-6,9,1e9,madd/s,0.5,")
#define UNTIMED(variant, axes, status, note) ROW(variant, axes, status ",,,,,,," note)
#define SQUARE PASS("cpu", "128,128,mul", "0.0123") PASS("cpu", "64,64,mul", "9.996e-4")

#define ERROR_HEADER                                                                               \
    "problem,variant,device,threads,cache,n,type,family,status,error,bound,median_s,rate,rate_"    \
    "unit,note\n"
#define CHECKED(variant, axes, verdict) "p," variant ",cpu,4,cold," axes "," verdict ",,,,\n"

static const char ERRORS[] = ERROR_HEADER CHECKED("cpu", "5,f16,random", "pass,1,4")
    CHECKED("cpu", "8,f64,random", "pass,0,4") CHECKED("cpu", "64,f64,random", "pass,0.5,4")
        CHECKED("`touch ran`", "64,f64,random", "pass,1e-30,4")
            CHECKED("lapack", "8,f64,random", "pass,20,60")
                CHECKED("lapack", "8,f64,@a_b", "fail,-nan,60")
                    CHECKED("lapack", "64,f64,@a_b", "fail,1e+300,60")
                        CHECKED("cpu", "8,f32,random", "pass,0,4")
                            CHECKED("cpu", "64,f32,random", "pass,0,4");

static void write_file(const char *folder, const char *name, const char *text)
{
    char *path = format_text("%s/%s", folder, name);
    write_text(path, text);
    free(path);
}

static void write_folder(const char *folder, const char *csv)
{
    failure why;
    assert_true(make_folder(folder, &why));
    write_file(folder, "manifest.json", MANIFEST);
    write_file(folder, "p.csv", csv);
    write_file(folder, "p.samples.csv", "\"never read");
}

/* The text lasts until the next call. */
static const char *contents(const char *path)
{
    static char *text;
    free(text);
    text = read_text(path);
    return text;
}

static size_t count_files(const char *pattern)
{
    glob_t found = {0};
    const size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

/* Returns the exit status, or -1 if the program is missing. */
static int run_program(char *const *command)
{
    pid_t child;
    int status;
    if (posix_spawnp(&child, command[0], NULL, NULL, command, environ) != 0) {
        return -1;
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128;
}

static void need_gnuplot(void)
{
    if (run_program((char *[]){"gnuplot", "/dev/null", NULL}) < 0) {
        skip();
    }
}

/* Standard output goes to the file "printed". */
static failure report(char *const *folders, size_t count)
{
    fflush(stdout);
    const int saved = dup(STDOUT_FILENO);
    const int file = creat("printed", 0666);
    dup2(file, STDOUT_FILENO);
    close(file);
    failure why = {0};
    const bool ok = report_write(folders, count, &why);
    fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    assert_int_equal(ok, why.status == EXIT_FINE);
    return why;
}

static failure report_without_gnuplot(char *folder)
{
    char *path = format_text("%s", getenv("PATH"));
    setenv("PATH", "empty", 1);
    const failure why = report(&folder, 1);
    setenv("PATH", path, 1);
    free(path);
    return why;
}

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
    assert_true(table_read(&csv, "t.csv", &why));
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
    assert_int_equal(count_files("a/figures/*"), 1);
}

static void one_slice_makes_one_figure(void **state)
{
    (void)state;
    need_gnuplot();
    /* m meets n at 64 without following it. */
    write_folder("a", HEADER PASS("cpu", "64,64,mul", "1") PASS("cpu", "100,64,mul", "2"));
    assert_int_equal(report((char *[]){"a"}, 1).status, EXIT_FINE);
    assert_int_equal(count_files("a/figures/*"), 4);
    assert_memory_equal(contents("a/figures/p-rate.pdf"), "%PDF", 4);
    assert_memory_equal(contents("a/figures/p-rate.png"), "\x89PNG", 4);
    const char *svg = contents("a/figures/p-rate.svg");
    assert_contains(svg, "m=64, op=mul");
    assert_contains(svg, "rate (madd/s)");
    assert_contains(svg, ">CPU ceiling, 4 threads<");
    assert_contains(svg, ">64<");
    assert_contains(svg, ">100<");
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
    assert_int_equal(count_files("a/figures/*.svg"), 4);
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
    char *script = installed_path("share/assay/plot/rate.gp");
    char *command[] = {"gnuplot", "-c", script, "<a/p.csv", "|out", NULL, NULL};
    assert_int_equal(run_program(command), 0);
    assert_contains(contents("|out.svg"), ">p<");
    assert_contains(contents("|out.svg"), ">cpu, 4 threads<");
    assert_null(strstr(contents("|out.svg"), "adder"));
    command[5] = "op=addmul";
    assert_int_equal(run_program(command), 0);
    assert_contains(contents("|out.svg"), ">adder, 4 threads<");
    command[5] = "op=none";
    assert_int_equal(run_program(command), 2);
    free(script);
}

static void errors_get_a_figure_for_each_slice_with_two_sizes(void **state)
{
    (void)state;
    need_gnuplot();
    write_folder("a", ERRORS);
    write_text("a/manifest.json",
               "{\"format\": 1, \"runs\": [{}, {\"error_units\": {\"p\": \"ε·‖T‖₁\"}}]}");
    assert_int_equal(report((char *[]){"a"}, 1).status, EXIT_FINE);
    assert_int_equal(count_files("a/figures/p-error-type-f[36][24].*"), 6);
    assert_int_equal(count_files("a/figures/*"), 7);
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

static void an_exact_problem_gets_no_figure_of_errors(void **state)
{
    (void)state;
    write_folder("a", ERROR_HEADER CHECKED("cpu", "8,f64,random", "pass,0,0")
                          CHECKED("cpu", "64,f64,random", "fail,3,0"));
    assert_int_equal(report_without_gnuplot("a").status, EXIT_FINE);
    assert_int_equal(count_files("a/figures/*"), 1);
}

static void the_error_script_reads_a_csv_of_verdicts(void **state)
{
    (void)state;
    need_gnuplot();
    write_folder("a", ERRORS);
    char *script = installed_path("share/assay/plot/error.gp");
    char *command[] = {"gnuplot", "-c", script, "a/p.csv", "out", NULL, NULL};
    assert_int_equal(run_program(command), 0);
    assert_contains(contents("out.svg"), ">type=f64, cache=cold<");
    assert_contains(contents("out.svg"), ">error<");
    command[5] = "type=f16";
    assert_int_equal(run_program(command), 2);
    free(script);
}

static int enter_empty_folder(void **state)
{
    (void)state;
    char name[] = "XXXXXX";
    return mkdtemp(name) ? chdir(name) : -1;
}

static int leave_folder(void **state)
{
    (void)state;
    return chdir("..");
}

#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, enter_empty_folder, leave_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_spreadsheets_copy_reads_the_same),
        IN_SCRATCH(a_damaged_csv_is_refused_with_its_line),
        IN_SCRATCH(a_bad_manifest_is_refused),
        IN_SCRATCH(tables_need_no_gnuplot_and_hide_nothing),
        IN_SCRATCH(a_variant_that_starts_late_keeps_its_place),
        IN_SCRATCH(verdicts_make_a_table_and_no_figure),
        IN_SCRATCH(one_slice_makes_one_figure),
        IN_SCRATCH(a_single_point_without_a_ceiling_is_drawn),
        IN_SCRATCH(unlike_rows_get_figures_of_their_own),
        IN_SCRATCH(overlaid_names_stay_text),
        IN_SCRATCH(the_script_reads_a_sweeps_csv),
        IN_SCRATCH(errors_get_a_figure_for_each_slice_with_two_sizes),
        IN_SCRATCH(an_exact_problem_gets_no_figure_of_errors),
        IN_SCRATCH(the_error_script_reads_a_csv_of_verdicts),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
