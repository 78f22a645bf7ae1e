/* Faults that show rarely or often, and problems whose own checks are at fault. */
#include "support/testing.h"

#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

#define FAULTY " --plugin \"$PLUGINS/faulty.so\""
#define FRAGILE " --plugin \"$PLUGINS/fragile.so\""

static void a_rare_fault_is_counted_and_its_command_repeats_it(void **state)
{
    (void)state;
    run_assay(0, "verify scale n=4 variant=rarely_idle --samples 999" FAULTY);
    const char *out = run_assay(1, "verify scale n=4 variant=rarely_idle" FAULTY).out;
    const char *frequency = strstr(out, "; wrong in ");
    assert_non_null(frequency);
    char *rest = NULL;
    const long faults = strtol(frequency + strlen("; wrong in "), &rest, 10);
    assert_int_equal(strtol(rest + strlen(" of "), NULL, 10) / 1000, faults);

    const char *command = strstr(out, "  assay ") + strlen("  assay ");
    AUTO_FREE char *arguments = format_text("%.*s", (int)strcspn(command, "\n"), command);
    assert_contains(arguments, " --samples ");
    assert_contains(run_assay(1, arguments).out, "fail rarely_idle");
}

static void one_bug_prints_a_screenful(void **state)
{
    (void)state;
    const char *out = run_assay(1, "verify scale n=200:300:1 variant=idle,overruns" FAULTY).out;
    int lines = 0;
    for (const char *c = out; *c; c++) {
        lines += *c == '\n';
    }
    assert_in_range(lines, 1, 24);
    assert_contains(out, "smallest failure of overruns in this run: scale n=200 ");
    assert_contains(out, "99 of its 101 failures are not shown");
    assert_contains(out, "0 passed, 202 failed");
    assert_null(strstr(out, "--samples"));
}

static void a_check_that_hangs_or_crashes_costs_one_row(void **state)
{
    (void)state;
    const char *out =
        run_assay(1, "verify chain variant=loops,strays,ends --timeout 0.2" FRAGILE).out;
    assert_contains(out, "timeout loops: while checking its answer: no answer within 3 s");
    assert_contains(out, "crash strays: while checking its answer: ");
    assert_contains(out, "1 passed, 2 failed");
}

static void a_sound_check_catches_every_wrong_answer(void **state)
{
    (void)state;
    const char *out = run_assay(0, "selftest scale n=50 variant=right" FAULTY).out;
    static const char *const caught[] = {"zeros",      "other_input", "first_entry", "inner_entry",
                                         "last_entry", "last_row",    "rounded"};
    for (size_t i = 0; i < sizeof caught / sizeof *caught; i++) {
        AUTO_FREE char *line = format_text("caught  %s ", caught[i]);
        assert_contains(out, line);
    }
    assert_contains(run_assay(0, "selftest gf2-rref n=70").out, " 0 missed");
}

/* The check of `transpose` never looks at the totals. */
static void a_lax_check_is_found_out(void **state)
{
    (void)state;
    const char *out = run_assay(1, "selftest transpose n=3 --plugin \"$PLUGINS/integers.so\"").out;
    assert_contains(out, "caught  zeros        T is all zeros");
    assert_contains(out, "MISSED  first_entry  totals has a wrong first entry");
    assert_contains(run_assay(2, "selftest" FAULTY).err, "name the problem");
}

static void two_builds_of_a_plugin_run_side_by_side(void **state)
{
    (void)state;
    /* Its variants tell themselves apart by their addresses. */
    const char *out = run_assay(1, "verify chain variant=old-ends,new-ends,new-strays"
                                   " --plugin old=\"$PLUGINS/fragile.so\""
                                   " --plugin new=\"$PLUGINS/fragile.so\"")
                          .out;
    assert_contains(out, "crash new-strays");
    assert_contains(out, "2 passed, 1 failed");
    assert_contains(run_assay(2, "list --plugin a,b=\"$PLUGINS/fragile.so\"").err, "a,b-ends");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rare_fault_is_counted_and_its_command_repeats_it),
        cmocka_unit_test(one_bug_prints_a_screenful),
        cmocka_unit_test(a_check_that_hangs_or_crashes_costs_one_row),
        cmocka_unit_test(a_sound_check_catches_every_wrong_answer),
        cmocka_unit_test(a_lax_check_is_found_out),
        cmocka_unit_test(two_builds_of_a_plugin_run_side_by_side),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
