/* `assay reproduce`, from what a folder of results keeps. */
#include "support/testing.h"

#include "support/memory.h"

#define QUICKLY " --samples 6 --rounds 2"
#define KNOBS QUICKLY " --plugin $PLUGINS/knobs.so"

/* The exit status is that of a comparison of times, so it may be 0 or 1. */
static printed reproduce(const char *arguments)
{
    AUTO_FREE char *command = format_text("reproduce %s; test $? -le 1", arguments);
    return run_assay(0, command);
}

static void test_reproducing_without_the_files(void **state)
{
    (void)state;
    run_shell("mkdir work && cp $SOURCES/knobs.c work/");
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

static void test_a_folder_named_as_a_command(void **state)
{
    (void)state;
    run_assay(0, "sweep copy n=2 variant=plain --out reproduce" KNOBS);
    assert_contains(reproduce("reproduce --out compare").out, "The build and the machine are");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_reproducing_without_the_files),
        cmocka_unit_test(test_reproducing_shards),
        cmocka_unit_test(test_a_folder_named_as_a_command),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
