/* The smallest failure, saving it, and replaying it. */
#include "support/testing.h"

#include "support/memory.h"

#include <stdlib.h>

#define NEGATE " --plugin \"$PLUGINS/negate.so\""

/* From the variant's name to the end of what the check says, for the caller to free. */
static char *first_note(const char *out)
{
    const char *note = strstr(out, ": ");
    assert_non_null(note);
    return format_text("%.*s", (int)(strstr(note, " (check") - note), note);
}

/* Each saved command must meet the same wrong element, and pass with a right kernel. */
static void saved_failures_replay(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "gf2-mul n=70 m=3 k=9",
        "gf256-mul n=5 k=2 op=mul-bt poly=0x11B",
        "gf2-mul n=5 op=addmul",
        "gf2-rref n=9 m=4 batch=3 op=nullspace",
        "gf256-rref n=6 rhs=2 op=solve",
        "gf256-rref n=6 pad=1",
        "tridiag-eig n=7 batch=2 type=f32 first=2 count=3 tol=0.5",
        "tridiag-eig n=3 family=not-finite",
        "det n=3 batch=4 type=f32 output=log",
        "lyra2 batch=3 input_bytes=0 version=v1 length=5",
        "lyra2 batch=3 salt=shared salt_bytes=4",
        "lyra2 batch=3 salt=own",
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        run_shell("rm -rf \"it's saved\"");
        char *arguments =
            format_text("verify %s variant=idle --save \"it's saved\"" NEGATE, cases[i]);
        const char *out = run_assay(1, arguments).out;
        assert_contains(out, "assay run");
        assert_contains(out, " input=");
        char *note = first_note(out);
        setenv("NOTE", note, 1);
        run_shell("assay() { \"$ASSAY\" \"$@\"; }; cat it*/*/replay.sh >commands && "
                  "while read -r line; do"
                  "  eval \"$line\" >said 2>&1; test $? = 1 && grep -qF \"$NOTE\" said || exit 1;"
                  "  eval \"$(printf %s \"$line\" | sed 's/\\(variant.\\)idle/\\1cpu/')\" >said "
                  "2>&1 || exit 1;"
                  "done <commands");
        free(note);
        free(arguments);
    }
}

/* The shifts have no file, and are made again. */
static void a_count_replays(void **state)
{
    (void)state;
    write_text("none.c",
               "#include <assay/plugin.h>\n"
               "static assay_result run(assay_call *call) { return ASSAY_DONE; }\n"
               "static const assay_variant all[] = {{sizeof *all, \"none\", \"tridiag-eig\", .run "
               "= run, .extensions = \"count\"}, {0}};\n"
               "const assay_module assay_plugin = {sizeof assay_plugin, 1, .variants = all};\n");
    assert_contains(
        run_assay(1, "verify tridiag-eig n=5 select=count variant=none --plugin none.c --save kept")
            .out,
        "counts[0][0]");
    run_assay(0, "run tridiag-eig kept/*/T.npy select=count --check");
    assert_contains(
        run_assay(3, "verify tridiag-eig n=5 select=between variant=none --plugin none.c").out,
        "1 skipped");
}

static void the_smallest_failure_is_named(void **state)
{
    (void)state;
#define SIZES "verify gf2-mul n=9,0,2,5 pad=1,0 variant=cpu,idle --save kept" NEGATE
    const char *out = run_assay(1, SIZES).out;
    assert_contains(out, "smallest failure of idle in this run: gf2-mul n=2 m=2 k=2 op=mul pad=0 ");
    assert_null(strstr(out, "smallest failure of cpu"));
    assert_contains(run_assay(1, SIZES).out, "saved in kept/gf2-mul.idle.2;");
    run_shell("cmp kept/gf2-mul.idle.1/B.npy kept/gf2-mul.idle.2/B.npy");
}

static void the_input_of_the_failing_call_is_saved(void **state)
{
    (void)state;
    write_text("x.txt", "41\n");
    run_assay(1, "verify negate input=x.txt variant=remembers --save second" NEGATE);
    assert_string_equal(run_assay(0, "run det second/negate.remembers.1/x.npy").out, "42\n");
}

static void a_problem_needs_no_hooks(void **state)
{
    (void)state;
#define INTEGERS " --plugin \"$PLUGINS/integers.so\""
    run_assay(1, "verify transpose n=3 m=1 batch=2 variant=idle --save plain" INTEGERS);
    run_shell("cd plain/transpose.idle.1 && grep -qa \"'<i2'.*(2,1,3,)\" A.npy && "
              "grep -qa \"'<u8'.*(2,)\" totals.npy");
    assert_string_equal(
        run_assay(0, "run transpose plain/*/A.npy plain/*/totals.npy --array T" INTEGERS).out,
        "-1\n0\n1\n\n2\n3\n4\n");
    run_shell("assay() { \"$ASSAY\" \"$@\"; }; . plain/*/replay.sh >said 2>&1;"
              "grep -q 'idle failed the check' said && grep -q '^fail idle' said");
    run_assay(1, "verify scale variant=idle --save untyped --plugin \"$PLUGINS/faulty.so\"");
    run_shell("grep -qa \"'<f8'.*(1,100,)\" untyped/scale.idle.1/x.npy");
}

static void a_bad_folder_is_named(void **state)
{
    (void)state;
    assert_contains(run_assay(2, "verify gf2-mul n=1 --save /dev/null/x").err, "/dev/null/x");
}

static void run_takes_a_plugin(void **state)
{
    (void)state;
#define ROW_XOR " --variant row-xor --plugin \"$PLUGINS/row_xor.so\""
    write_text("a.txt", "1 1\n0 1\n");
    assert_string_equal(run_assay(0, "run mul a.txt a.txt" ROW_XOR).out, "1 0\n0 1\n");
    assert_contains(run_assay(0, "run mul a.txt a.txt --check" ROW_XOR).err, "row-xor passed");
    assert_string_equal(run_assay(1, "run mul a.txt a.txt --check --variant idle" NEGATE).out, "");
    run_assay(3, "run mul a.txt a.txt --transpose-b" ROW_XOR);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saved_failures_replay),
        cmocka_unit_test(a_count_replays),
        cmocka_unit_test(the_smallest_failure_is_named),
        cmocka_unit_test(the_input_of_the_failing_call_is_saved),
        cmocka_unit_test(a_problem_needs_no_hooks),
        cmocka_unit_test(a_bad_folder_is_named),
        cmocka_unit_test(run_takes_a_plugin),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
