/* assay tune and assay reproduce. In plugins/knobs.c, a slow configuration sleeps for 2 ms. */
#include "support/folders.h"

#include "support/memory.h"

#define QUICKLY " --samples 6 --rounds 2"
#define KNOBS QUICKLY " --plugin $PLUGINS/knobs.so"

static int set_up(void **state)
{
    const int status = enter_scratch(state);
    run_shell("mkdir work && cp $SOURCES/knobs.c work/");
    return status;
}

static void test_each_size_has_its_winner(void **state)
{
    (void)state;
    run_assay(0, "tune copy n=2,8 variant=plain,tiled --out sizes" KNOBS);
    run_shell("grep -q '^2,2,.*,6,0,' sizes/tuned/copy-tiled.csv");
    run_shell("grep -q '^8,8,.*,10,0,' sizes/tuned/copy-tiled.csv");
    run_shell("grep -q '^copy,tiled-tuned,.*,8,random,,1,pass,.*,tile=8 .*,winner' sizes/copy.csv");
    run_shell("test $(grep -c ',random,,1000001,pass,.*,best' sizes/copy.csv) = 2");

    write_text("user.c",
               "#include \"sizes/tuned/copy-tiled.h\"\n"
               "#define X(n, tile, order) + (tile)\n"
               "int main(void) { return !(copy_tiled_tuned(3)->tile == 2 &&\n"
               "    copy_tiled_tuned(99)->tile == 8 && 0 COPY_TILED_TUNINGS(X) == 10); }\n");
    run_shell("cc -std=c99 -Wall -Wextra -Wconversion -pedantic -Werror user.c -o user && ./user");
}

/* These four sleep equally long, and one sample cannot tell them apart. */
static void test_ties(void **state)
{
    (void)state;
    run_assay(
        0,
        "tune copy variant=tiled param.tile=1,2 --samples 1 --out ties --plugin $PLUGINS/knobs.so");
    run_shell("test $(grep -c ',best' ties/copy.csv) = 1 && grep -q ',tie' ties/copy.csv");
    run_shell("grep -q ',4,0,tile=. order=' ties/tuned/copy-tiled.csv");
}

static void test_faults_are_recorded_and_never_win(void **state)
{
    (void)state;
    run_assay(0, "tune copy n=4,5 variant=faulty --timeout 1 --out faults" KNOBS);
    run_shell("test $(grep -c '^[45],none,.*,5,4,' faults/tuned/copy-faulty.csv) = 2");
    run_shell("for row in 'fail,exact,.*=wrong' 'fail,.*on copy n=1 .*=edge' 'crash,.*=crash' "
              "'timeout,.*=hang'; do grep -q \",$row,trial\" faults/copy.csv || exit; done");

    assert_contains(
        run_assay(1, "tune copy variant=faulty param.fault=wrong,edge --out none" KNOBS).out,
        "no configuration passed");
    run_shell(
        "test ! -e none/tuned && grep -q '^copy,faulty-tuned,.*,fail,.*,,winner' none/copy.csv");
}

static void test_a_winner_is_checked_on_new_inputs(void **state)
{
    (void)state;
    run_assay(0, "tune copy seed=77 variant=lucky --out lucky" KNOBS);
    run_shell("grep -q ',fail,.*with seed=77: .*,luck=1,trial' lucky/copy.csv");
    run_shell("grep -q '^4,0,' lucky/tuned/copy-lucky.csv");

    /* It wins the first case before the second shows it to be wrong. */
    assert_contains(run_assay(1, "tune copy seed=2,77 variant=lucky --out late" KNOBS).err,
                    "wrong on another case");
    run_shell("test ! -e late/tuned/copy-lucky.h");
}

static void test_macros_and_trials(void **state)
{
    (void)state;
    run_assay(
        0, "tune copy variant=scaled,tiled --trials 4 --out macros --plugin work/knobs.c" QUICKLY);
    run_shell("grep -q '^4,4,.*,4,1,' macros/tuned/copy-scaled.csv");
    run_shell("grep -q ',4,0,' macros/tuned/copy-tiled.csv");
}

static void test_the_example(void **state)
{
    (void)state;
    run_assay(0, "tune cholesky n=9 param.lanes=4 --trials 5 --out example --plugin "
                 "$SOURCES/cholesky.c" QUICKLY);
    run_shell("grep -q '^9,4,.*,5,0,' example/tuned/cholesky-tiled.csv");
}

static void test_resuming(void **state)
{
    (void)state;
#define TUNING "tune copy n=2,4,8 variant=tiled --resume --out resumed" KNOBS
    run_assay(0, TUNING);
    /* As if it had stopped among the second case's trials. */
    run_shell("cd resumed && head -n 9 copy.csv >../first && head -n 12 copy.csv >cut && mv cut "
              "copy.csv && "
              "grep -v ',[48],random,' copy.samples.csv >cut && mv cut copy.samples.csv && "
              "rm -r tuned");
    assert_contains(run_assay(0, TUNING).err, "has 1 of the 3 cases already");
    run_shell("head -n 9 resumed/copy.csv | cmp - first && test $(wc -l "
              "<resumed/tuned/copy-tiled.csv) = 4");
    assert_contains(run_assay(2, TUNING " --trials 3").err, "another plan");
    assert_contains(run_assay(2, TUNING " param.tile=2,4").err, "another plan");
}

static void test_what_is_refused(void **state)
{
    (void)state;
    assert_contains(run_assay(2, "tune copy variant=plain --out no" KNOBS).err, "none of these");
    assert_contains(run_assay(2, "tune copy --trials 0 --out no" KNOBS).err, "--trials 0 is not");
    assert_contains(run_assay(2, "tune copy --out no" KNOBS).err, "or add param.scale=2");
    assert_contains(run_assay(2, "tune copy variant=tiled --level x --out no" KNOBS).err,
                    "no level 'x'");
    assert_contains(run_assay(2, "tune copy" KNOBS).err, "tune needs --out");
    run_shell("test ! -e no");
}

/* The exit status is that of a comparison of times, so it may be 0 or 1. */
static printed reproduce(const char *arguments)
{
    AUTO_FREE char *command = format_text("reproduce %s; test $? -le 1", arguments);
    return run_assay(0, command);
}

static void test_reproducing_without_the_files(void **state)
{
    (void)state;
    write_text("work/k.c", "#include <scale.h>\n#include \"knobs.c\"\n");
    write_text("work/scale.h", "#define SCALE 4\n");
    write_text("work/x,y.txt", "1 2 3\n");
    write_text("work/my.suite", "copy input=work/x,y.txt variant=scaled\ncopy n=2 variant=plain\n");
    run_assay(0, "sweep work/my.suite --ou first-run --plugin work/k.c --flags -Iwork" QUICKLY);
    run_assay(0, "tune copy variant=tiled --out=second-run --resume --plugin work/knobs.c" QUICKLY);
    run_assay(0, "merge first-run second-run --out both");
    run_shell("mv work gone");

    const char *said = reproduce("first-run --out again").out;
    assert_contains(said, "The build and the machine are the same.");
    assert_contains(said, "input=work/x,y.txt seed=1 variant=scaled threads=1 param.scale=4");
    assert_null(strstr(said, "\nonly in"));
    run_shell("diff -r first-run/sources again/sources");

    said = reproduce("both --out both-again").out;
    assert_contains(said, "variant=tiled-tuned threads=1\n");
    assert_null(strstr(said, "\nonly in"));

    assert_contains(run_assay(2, "reproduce first-run --out again").err, "is already there");
    run_shell("echo 4 5 6 >$(echo first-run/sources/*/x,y.txt)");
    assert_contains(run_assay(2, "reproduce first-run --out changed").err, "x,y.txt has changed");
    run_shell("mv gone work");
}

static void test_reproducing_shards(void **state)
{
    (void)state;
    run_assay(0, "sweep copy n=1:4 variant=plain --shard 0/2 --out shard0" KNOBS);
    run_assay(0, "sweep copy n=1:4 variant=plain --shard 1/2 --out shard1" KNOBS);
    run_assay(0, "merge shard0 shard1 --out shards");
    assert_contains(reproduce("shard1 --out one-again").out, "2 passed");
    assert_contains(reproduce("shards --out all-again").out, "4 passed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_size_has_its_winner),
        cmocka_unit_test(test_ties),
        cmocka_unit_test(test_faults_are_recorded_and_never_win),
        cmocka_unit_test(test_a_winner_is_checked_on_new_inputs),
        cmocka_unit_test(test_macros_and_trials),
        cmocka_unit_test(test_the_example),
        cmocka_unit_test(test_resuming),
        cmocka_unit_test(test_what_is_refused),
        cmocka_unit_test(test_reproducing_without_the_files),
        cmocka_unit_test(test_reproducing_shards),
    };
    return cmocka_run_group_tests(tests, set_up, leave_scratch);
}
