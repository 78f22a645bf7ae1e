/* `assay tune`. In plugins/knobs.c, a slow configuration sleeps for 2 ms. */
#include "support/testing.h"

#define QUICKLY " --samples 6 --rounds 2"
#define KNOBS QUICKLY " --plugin $PLUGINS/knobs.so"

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
        0,
        "tune copy variant=scaled,tiled --trials 4 --out macros --plugin $SOURCES/knobs.c" QUICKLY);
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
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
