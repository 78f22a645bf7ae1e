/* Plug-ins that are given as source: the compiler, its cache, and what results keep. */
#include "support/testing.h"

#include <stdlib.h>

/* A compiler that adds a line to "compiled" whenever it compiles. */
static int set_up(void **state)
{
    const int status = enter_scratch(state);
    write_text("counting-cc",
               "#!/bin/sh\n[ \"$1\" = --version ] || echo >>compiled\nexec cc \"$@\"\n");
    run_shell("chmod +x counting-cc && mkdir \"it's mine\" headers && cp $SOURCES/knobs.c .");
    write_text("it's mine/k.c",
               "#include \"a $b#.h\"\n#include <far.h>\n#include \"../knobs.c\"\n");
    write_text("it's mine/a $b#.h", "\n");
    write_text("headers/far.h", "\n");
    return status || setenv("CC", "./counting-cc", 1);
}

#define MINE " --plugin \"it's mine/k.c\" --flags '-O1 -I headers'"

static void test_the_cache_follows_headers_and_flags(void **state)
{
    (void)state;
    run_shell("rm -f compiled");
    run_assay(0, "list copy" MINE);
    run_assay(0, "list copy" MINE);
    run_shell("test $(wc -l <compiled) = 1");
    write_text("it's mine/a $b#.h", "#define SCALE 1\n");
    assert_contains(run_assay(0, "list copy" MINE).out, "param.scale=1:4, by default 1\n");
    write_text("it's mine/a $b#.h", "\n");
    assert_contains(run_assay(0, "list copy" MINE " --flags -DSCALE=4").out, "by default 4\n");
}

static void test_each_value_of_a_macro_has_its_module(void **state)
{
    (void)state;
    const printed said =
        run_assay(1, "sweep copy n=1,2 variant=a-scaled param.scale=all --samples 2 "
                     "--out macros --plugin a=knobs.c --flags -O0");
    assert_contains(said.err, "knobs.c does not compile with SCALE=3:\n");
    assert_contains(said.out, "--plugin 'a=knobs.c' --flags '-O0'");
    run_shell(
        "for v in 1 2 4; do grep -q \",pass,.*,$v,2.*,scale=$v,\" macros/copy.csv || exit; done");
    run_shell(
        "grep -q ',fail,.*does not compile: .*three does not compile.*,scale=3,' macros/copy.csv");
}

static void test_a_macro_that_cannot_change(void **state)
{
    (void)state;
    assert_contains(run_assay(2, "verify copy param.scale=4 --plugin $PLUGINS/knobs.so").err,
                    "compiled again for SCALE=4; give its source");
    write_text("fixed.c", "#undef SCALE\n#define SCALE 1\n#include \"knobs.c\"\n");
    assert_contains(run_assay(1, "verify copy variant=scaled param.scale=4 --plugin fixed.c").out,
                    "the source overrides SCALE=4");
}

static void test_what_goes_wrong(void **state)
{
    (void)state;
    write_text("broken.c", "\nint x = ;\n");
    assert_contains(run_assay(2, "list --plugin broken.c").err, "broken.c:2:9: error");
    assert_contains(run_assay(2, "list --plugin absent.c").err, "absent.c: No such file");
    assert_contains(run_assay(2, "list --plugin knobs.c --flags \"'\"").err, "cannot split");
    assert_contains(run_assay(2, "list --plugin knobs.c --flags more.c").err, "#include more.c");
    assert_contains(run_assay(2, "list --plugin $PLUGINS/sum.so --flags -O1").err, "not compiled");
    write_text("k.cu", "");
    setenv("CUDACXX", "no-such-nvcc", 1);
    assert_contains(run_assay(3, "list --plugin k.cu").err, "CUDACXX can name: cannot run no-such");
}

static void test_results_keep_their_sources(void **state)
{
    (void)state;
    write_text("mine.suite", "copy n=2 variant=plain --samples 2 # why\n");
    run_assay(0, "sweep - --out kept" MINE " <mine.suite");
    run_shell(
        "cmp mine.suite kept/sources/*/cases.suite && cmp knobs.c kept/sources/*/knobs.c && "
        "test -f kept/sources/*/headers/far.h && test $(find kept/sources -type f | wc -l) = 5");
    run_shell("grep -q '\"flags\": \"-march=native -g .* -O1 -I headers\"' kept/manifest.json");
    run_assay(0, "merge kept --out merged");
    run_shell("diff -r kept/sources merged/sources");
    run_assay(0, "sweep mine.suite --resume --out kept" MINE);
    write_text("headers/far.h", "/* edited */\n");
    assert_contains(run_assay(2, "sweep mine.suite --resume --out kept" MINE).err,
                    "another build: plugins.k.c.checksum");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_cache_follows_headers_and_flags),
        cmocka_unit_test(test_each_value_of_a_macro_has_its_module),
        cmocka_unit_test(test_a_macro_that_cannot_change),
        cmocka_unit_test(test_what_goes_wrong),
        cmocka_unit_test(test_results_keep_their_sources),
    };
    return RUN_TESTS(tests, set_up, leave_scratch);
}
