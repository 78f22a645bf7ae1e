/* The program under OpenMP's variables, with closed streams, a full disk or a sudden end. */
#include "support/reports.h"

#include "formats/output_file.h"

#include <fcntl.h>
#include <omp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define PLUGIN " --plugin \"$PLUGINS/surroundings.so\""
#define SWEEP "sweep det n=4,8 --samples 3 --out run "

static printed run_with(const char *variable, const char *value, int status, const char *arguments)
{
    setenv(variable, value, 1);
    const printed result = run_assay(status, arguments);
    unsetenv(variable);
    return result;
}

static void test_places_leave_all_cores_in_use(void **state)
{
    (void)state;
    if (omp_get_num_procs() < 2) {
        skip();
    }
    setenv("OMP_NUM_THREADS", "2", 1);
    run_with("OMP_PLACES", "threads", 0, SWEEP "variant=cpu,count_threads" PLUGIN);
    unsetenv("OMP_NUM_THREADS");
    assert_contains(contents("run/det.csv"), "threads on 2 cores");
}

static void test_no_row_claims_threads_beyond_the_limit(void **state)
{
    (void)state;
    assert_contains(run_with("OMP_THREAD_LIMIT", "1", 0, SWEEP "variant=cpu --dry-run").out,
                    "threads=1\n");
    assert_contains(run_with("OMP_THREAD_LIMIT", "2", 0, SWEEP "variant=cpu threads=2,3").out,
                    "2 passed, 0 failed, 2 skipped");
}

static void test_closed_streams(void **state)
{
    (void)state;
    assert_contains(run_assay(2, SWEEP "variant=cpu <&- >&-").err, "standard output");
    assert_null(strstr(contents("run/det.csv"), "crash"));
    assert_contains(run_assay(0, SWEEP "variant=cpu --resume <&- 2>&-").out, "2 passed");
}

static void test_help_that_cannot_be_written(void **state)
{
    (void)state;
    assert_contains(run_assay(3, "sweep --help >/dev/full").err, "standard output");
}

static void test_figures_that_cannot_be_written(void **state)
{
    (void)state;
    need_gnuplot();
    write_folder("run", HEADER SQUARE);
    /* The tables are within the limit of 8 KiB, and no picture is. */
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    void (*handler)(int) = signal(SIGXFSZ, SIG_IGN); /* this test's own output may be a file */
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){8 << 10, usual.rlim_max});
    const failure why = report((char *[]){"run"}, 1);
    setrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, handler);
    assert_int_equal(why.status, EXIT_MACHINE_LACKS);
    assert_contains(why.message, "was cut short");
    assert_int_equal(count_files("run/figures/*.png"), 0);
}

static void test_report_refuses_cut_samples(void **state)
{
    (void)state;
    run_assay(0, SWEEP "variant=cpu");
    run_shell("sed -i '$d' run/det.samples.csv");
    assert_contains(run_assay(2, "report run").err, "there are 2 samples");
}

static void test_a_killed_writer_leaves_nothing(void **state)
{
    (void)state;
    const int unnamed = open(".", O_TMPFILE | O_WRONLY, 0600);
    if (unnamed < 0) {
        skip();
    }
    close(unnamed);
    const pid_t child = fork();
    if (child == 0) {
        output_file file;
        if (output_file_open(&file, "result", &(failure){0})) {
            raise(SIGKILL);
        }
        _exit(1);
    }
    int status = 0;
    waitpid(child, &status, 0);
    assert_true(WIFSIGNALED(status));
    assert_int_equal(count_files(".assay-*") + count_files("*"), 0);
}

static void test_notes_stay_text(void **state)
{
    (void)state;
    run_with("NOTE", "=A1 caf\xe9 \xc3\xa9 \xe2\x82", 0,
             "verify det n=2 variant=cpu,echo_note --out run --junit run.xml" PLUGIN);
    assert_contains(contents("run/det.csv"), ",'=A1 caf? \xc3\xa9 ?\?,");
    assert_contains(contents("run.xml"), "\"=A1 caf? \xc3\xa9 ?\?\"");

    write_folder("old", HEADER SQUARE UNTIMED("peer", "64,64,mul", "skip", "caf\xe9 noir"));
    report_without_gnuplot("old");
    assert_contains(contents("old/figures/index.html"), "caf? noir");
    assert_contains(contents("old/figures/p.tex"), "caf? noir");
}

/* A tenth of the cases that are allowed, in a tenth of a GiB. */
static void test_a_long_dry_run_is_small(void **state)
{
    (void)state;
#ifdef __SANITIZE_ADDRESS__
    skip(); /* it holds on to what is freed */
#endif
    const pid_t child = fork();
    if (child == 0) {
        struct rusage used;
        const int status =
            system("\"$ASSAY\" sweep det n=1:100:1 seed=1:1000:1 --dry-run >/dev/null");
        getrusage(RUSAGE_CHILDREN, &used);
        _exit(status != 0 || used.ru_maxrss > 100 << 10);
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(test_places_leave_all_cores_in_use),
        IN_SCRATCH(test_no_row_claims_threads_beyond_the_limit),
        IN_SCRATCH(test_closed_streams),
        IN_SCRATCH(test_help_that_cannot_be_written),
        IN_SCRATCH(test_figures_that_cannot_be_written),
        IN_SCRATCH(test_report_refuses_cut_samples),
        IN_SCRATCH(test_a_killed_writer_leaves_nothing),
        IN_SCRATCH(test_notes_stay_text),
        IN_SCRATCH(test_a_long_dry_run_is_small),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
