/* Sweeps that are stopped, and then completed. */
#include "support/folders.h"

#include "support/memory.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define LONG_SWEEP "sweep long.suite --plugin \"$PLUGINS\"/zeros.so --plugin \"$PLUGINS\"/faulty.so"
#define SHORT_SWEEP "sweep gf2-mul n=1:4 variant=cpu,flint --samples 3"

typedef struct {
    pid_t process; /* which leads a group */
    FILE *out;
} started;

static started start_assay(const char *arguments, rlim_t file_size)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    char *command = format_text("exec \"$ASSAY\" %s 2>&1", arguments);
    const pid_t process = fork();
    if (process == 0) {
        setpgid(0, 0);
        signal(SIGINT, SIG_DFL);
        if (file_size) {
            setrlimit(RLIMIT_FSIZE, &(struct rlimit){file_size, file_size});
        }
        dup2(ends[1], STDOUT_FILENO);
        execl("/bin/sh", "sh", "-c", command, NULL);
        _exit(EXIT_FAILURE);
    }
    setpgid(process, process);
    free(command);
    close(ends[1]);
    return (started){process, fdopen(ends[0], "r")};
}

static bool await_line(started sweep, const char *part)
{
    char line[1024];
    while (fgets(line, sizeof line, sweep.out)) {
        if (strstr(line, part)) {
            return true;
        }
    }
    return false;
}

/* The pipe ends only when the worker has gone too. Returns the wait status. */
static int await_end(started sweep)
{
    assert_false(await_line(sweep, "Sanitizer"));
    fclose(sweep.out);
    int status = 0;
    waitpid(sweep.process, &status, 0);
    return status;
}

static void test_killed_at_random_moments(void **state)
{
    (void)state;
    enum { KILLS = 20, EARLY_MICROSECONDS = 100000, LATE_MICROSECONDS = 2000 };
    write_text("long.suite", "gf2-mul n=1:100 variant=cpu,flint,cuda --samples 4\n"
                             "scale n=1:100 variant=right,declines --samples 30\n"
                             "gf2-mul n=1:300 variant=cpu-portable,zeros --samples 4\n");
    run_assay(1, LONG_SWEEP " --out whole");
    unsigned short seed[3] = {7};
    int kills = 0;
    for (int round = 0; kills < KILLS; round++) {
        assert_true(round < 10 * KILLS);
        const started sweep = start_assay(LONG_SWEEP " --out broken --resume", 0);
        const long cases = round % 5 == 0 ? 0 : 1 + nrand48(seed) % 30;
        for (long i = 0; i < cases; i++) {
            await_line(sweep, "seed=1\n");
        }
        usleep((useconds_t)(nrand48(seed) % (cases ? LATE_MICROSECONDS : EARLY_MICROSECONDS)));
        kill(round % 3 ? sweep.process : -sweep.process, round % 3 ? SIGKILL : SIGINT);
        if (WIFSIGNALED(await_end(sweep))) {
            kills++;
        } else {
            assert_same_rows("whole", "broken");
            run_shell("rm -r broken");
        }
    }
    run_assay(1, LONG_SWEEP " --out broken --resume");
    assert_same_rows("whole", "broken");
}

/* With one sample a row the rows' file fills the disk first, and with more the samples' does. */
static void test_full_disk(void **state)
{
    (void)state;
    for (int samples = 1; samples <= 3; samples += 2) {
        char *sweep = format_text(
            "sweep gf2-mul n=1:90 variant=cpu,flint --samples %d --resume --out full", samples);
        run_assay(0, sweep);
        run_shell("rm -rf roomy && mv full roomy");
        for (rlim_t size = 100; size < 20000; size += 6007) {
            const started limited = start_assay(sweep, size);
            assert_true(await_line(limited, "File too large"));
            const int status = await_end(limited);
            assert_true(WIFEXITED(status) && WEXITSTATUS(status) == EXIT_MACHINE_LACKS);
        }
        assert_contains(run_assay(0, sweep).out, "180 passed");
        assert_same_rows("roomy", "full");
        run_shell("rm -r full");
        free(sweep);
    }
}

static void copy_and_change(const char *change)
{
    char *command = format_text("rm -rf copy && cp -r short copy && cd copy && %s", change);
    run_shell(command);
    free(command);
}

static void test_files_that_end_early(void **state)
{
    (void)state;
    static const struct {
        const char *change, *kept;
    } ends[] = {
        {"truncate -s -1 gf2-mul.csv", "3 of the 4"},
        {"sed -i '5,$d' gf2-mul.csv", "1 of the 4"},
        {"truncate -s -9 gf2-mul.samples.csv", "3 of the 4"},
        {"truncate -s +512 gf2-mul.csv gf2-mul.samples.csv", "4 of the 4"},
        {"truncate -s 20 gf2-mul.csv", ""},
        {"rm *.csv", ""},
    };
    for (size_t i = 0; i < sizeof ends / sizeof *ends; i++) {
        copy_and_change(ends[i].change);
        assert_contains(run_assay(0, SHORT_SWEEP " --out copy --resume").err, ends[i].kept);
        assert_same_rows("short", "copy");
    }
}

static void test_rows_keep_their_run(void **state)
{
    (void)state;
    copy_and_change("true");
    assert_contains(run_assay(0, SHORT_SWEEP " --out copy --resume").out, "8 passed");
    run_shell("diff -r short copy && sed -i '6,$d' copy/gf2-mul.csv");
    run_assay(0, SHORT_SWEEP " --out copy --resume");
    assert_int_equal(count_runs("copy"), 2);
    run_shell("test $(grep -cFxf short/gf2-mul.csv copy/gf2-mul.csv) = 5");
    run_shell("id=$(grep run_id copy/manifest.json | tail -1 | cut -d'\"' -f4) && "
              "test $(cat copy/*.csv | grep -c $id) = 16");
}

static void test_refusals_touch_nothing(void **state)
{
    (void)state;
    static const struct {
        const char *change, *arguments, *cause;
    } refusals[] = {
        {"true", "", "add --resume"},
        {"true", "--resume seed=2", "another plan"},
        {"true", "--resume --budget 2", "another plan"},
        {"true", "--resume --shard 0/2", "another plan"},
        {"true", "--resume --plugin \"$PLUGINS\"/zeros.so --plugin \"$PLUGINS\"/faulty.so",
         "another build"},
        {"sed -i '/\"host\"/s/: \"/&other-/' *.json", "--resume", "another machine: host"},
        {"sed -i '/\"threads\"/s/: /&1/' *.json", "--resume --any-host", "machine: cpu.threads"},
        {"rm manifest.json", "--resume", "copy/gf2-mul.csv is already there"},
        {"truncate -s 99 manifest.json", "--resume", "copy/manifest.json:"},
        {"sed -i 3d gf2-mul.csv", "--resume", "copy/gf2-mul.csv"},
        {"sed -i 3p gf2-mul.csv", "--resume", "copy/gf2-mul.csv:4"},
        {"sed -i '2{h;d};3G' gf2-mul.csv", "--resume", "copy/gf2-mul.csv:2"},
        {"sed -i '3s/,/\"/' gf2-mul.csv", "--resume", "copy/gf2-mul.csv:3"},
        {"sed -i 1s/note/remark/ gf2-mul.csv", "--resume", "copy/gf2-mul.csv:1"},
        {"tr -d '\\n' <../short/gf2-mul.csv >gf2-mul.csv", "--resume", "copy/gf2-mul.csv:1"},
        {"rm gf2-mul.samples.csv", "--resume", "copy/gf2-mul.samples.csv"},
    };
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        copy_and_change(refusals[i].change);
        run_shell("rm -rf before && cp -r copy before");
        char *command = format_text(SHORT_SWEEP " --out copy %s", refusals[i].arguments);
        assert_contains(run_assay(2, command).err, refusals[i].cause);
        run_shell("diff -r before copy");
        free(command);
    }
    copy_and_change("sed -i '/\"host\"/s/: \"/&other-/' *.json && rm *.csv");
    run_assay(0, SHORT_SWEEP " --out copy --resume --any-host");
}

/* Bytes past the end of a binary change neither what it does nor its commit. */
static void test_other_binaries_are_other_builds(void **state)
{
    (void)state;
    const char *sweep = "sweep scale variant=right --samples 1 --plugin mine.so --out own --resume";
    run_shell("mkdir bin && cp \"$ASSAY\" bin/ && cp \"$PLUGINS\"/faulty.so mine.so &&"
              "ln -s \"$PLUGINS\"/.. lib");
    run_assay(0, sweep);
    run_shell("echo >>bin/assay");
    char *command = format_text("bin/assay %s 2>&1 | grep -q 'build.checksum was'", sweep);
    run_shell(command);
    free(command);
    run_shell("echo >>mine.so");
    assert_contains(run_assay(2, sweep).err, "build.modules_checksum was");
}

#define HUNG_SWEEP                                                                                 \
    "sweep hung.suite --plugin \"$PLUGINS\"/zeros.so --plugin \"$PLUGINS\"/faulty.so --samples 1 " \
    "--resume --out hung"

static void test_one_writer_at_a_time(void **state)
{
    (void)state;
    write_text("hung.suite", "scale n=1 variant=right\nscale n=2 variant=hangs\n");
    const started first = start_assay(HUNG_SWEEP, 0);
    assert_true(await_line(first, "right"));
    assert_contains(run_assay(2, HUNG_SWEEP).err, "hung is in use");
    assert_contains(run_assay(2, "merge short --out hung").err, "hung is in use");
    kill(first.process, SIGKILL);
    await_end(first);

    /* A scheduler may end the worker first, which is no crash of the variant's. */
    const started second = start_assay(HUNG_SWEEP, 0);
    assert_true(await_line(second, "has 1 of the 2 cases"));
    char *command =
        format_text("kill $(cat /proc/%d/task/*/children) && sleep 0.2", second.process);
    run_shell(command);
    free(command);
    kill(second.process, SIGTERM);
    await_end(second);
    run_shell("test -s hung/scale.csv && ! grep crash hung/scale.csv");
}

static int set_up(void **state)
{
    const int status = enter_scratch(state);
    run_assay(0, SHORT_SWEEP " --out short");
    return status;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_killed_at_random_moments),
        cmocka_unit_test(test_full_disk),
        cmocka_unit_test(test_files_that_end_early),
        cmocka_unit_test(test_rows_keep_their_run),
        cmocka_unit_test(test_refusals_touch_nothing),
        cmocka_unit_test(test_other_binaries_are_other_builds),
        cmocka_unit_test(test_one_writer_at_a_time),
    };
    return RUN_TESTS(tests, set_up, leave_scratch);
}
