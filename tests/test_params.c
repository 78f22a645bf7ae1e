/* A variant's parameters, from the command line to the call and the CSV. */
#include "support/testing.h"

#include "plan/validate.h"

#define KNOBS " --plugin $PLUGINS/knobs.so"

static void test_values_reach_the_call_and_the_results(void **state)
{
    (void)state;
    run_assay(0, "sweep copy variant=plain,tiled param.tile=4:16:x2 param.ORDER=all --samples 2 "
                 "--out swept" KNOBS);
    run_shell("grep -q ',pass,.*,1040,.*,tile=4 order=rows,' swept/copy.csv");
    run_shell("grep -q ',pass,.*,1081,.*,tile=8 order=columns,' swept/copy.csv");
    run_shell("test $(grep -c ',skip,.*the tile is too large.*,tile=16 ' swept/copy.csv) = 2");
    run_shell("test $(grep -c ,plain, swept/copy.csv) = 1");
    assert_contains(run_assay(0, "compare swept swept").out,
                    "variant=tiled threads=1 param.tile=8 param.order=columns");
}

static void test_a_problem_has_its_own_ceiling(void **state)
{
    (void)state;
    assert_contains(run_assay(0, "sweep copy n=1,2 variant=plain --samples 2 --out own" KNOBS).out,
                    "of the roofline");
    run_shell("test $(grep -A2 '\"copying\"' own/manifest.json | grep -c 1.25e9) = 1");
}

static void test_defaults_and_labels(void **state)
{
    (void)state;
    assert_contains(run_assay(0, "sweep copy variant=tiled --dry-run" KNOBS).out,
                    "variant=tiled param.tile=2 param.order=rows\n");
    assert_contains(run_assay(0, "list copy" KNOBS).out, "param.tile=1:16:x2, by default 2\n");
    assert_contains(run_assay(0, "verify copy n=4 variant=a-tiled param.tile=all --samples 1 "
                                 "--plugin a=$PLUGINS/knobs.so")
                        .out,
                    "4 passed, 0 failed, 1 skipped");
}

static void test_a_failure_names_its_configuration(void **state)
{
    (void)state;
    assert_contains(run_assay(1, "verify copy variant=faulty param.fault=none,edge" KNOBS).out,
                    "assay verify copy n=1 family=random seed=1 variant=faulty param.fault=edge ");
    run_assay(1, "run copy n=1 family=random variant=faulty param.fault=edge --check" KNOBS);
}

static void test_mistyped_settings(void **state)
{
    (void)state;
    assert_contains(run_assay(2, "verify copy param.tiel=2" KNOBS).err, "tile, order, fault");
    assert_contains(run_assay(2, "verify copy param.tile=3" KNOBS).err, "declares: 1:16:x2");
    assert_contains(run_assay(2, "verify det param.tile=3").err, "no variant of det has");
}

static assay_result idle(assay_call *call)
{
    (void)call;
    return ASSAY_DONE;
}

static const char *refusal(assay_param first, const char *second_name)
{
    static failure why;
    assay_param params[] = {first, {sizeof(assay_param), second_name, .values = "1"}, {0}};
    params->size = sizeof(assay_param);
    const assay_variant variant = {sizeof variant, "mine", .run = idle, .params = params};
    return validate_variant(&variant, &why) ? "accepted" : why.message;
}

static void test_wrong_declarations(void **state)
{
    (void)state;
    assert_contains(refusal((assay_param){.name = "a", "-1,0.5,x"}, "b"), "accepted");
    assert_contains(refusal((assay_param){.name = "a", "1"}, "A"), "parameter A twice");
    assert_contains(refusal((assay_param){.name = "a b", "1"}, "b"), "parameter name 'a b'");
    assert_contains(refusal((assay_param){.name = "a"}, "b"), "a value is missing");
    assert_contains(refusal((assay_param){.name = "a", "1,2,1"}, "b"), "'1' must be there once");
    assert_contains(refusal((assay_param){.name = "a", "x;y"}, "b"), "'x;y' must");
    assert_contains(refusal((assay_param){.name = "a", "1:9999"}, "b"), "more than 4096 values");
    assert_contains(refusal((assay_param){.name = "a", "1,2", ASSAY_MACRO(MISTYPED)}, "b"),
                    "variant mine: parameter a: its default, 'MISTYPED', is not");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_values_reach_the_call_and_the_results),
        cmocka_unit_test(test_a_problem_has_its_own_ceiling),
        cmocka_unit_test(test_defaults_and_labels),
        cmocka_unit_test(test_a_failure_names_its_configuration),
        cmocka_unit_test(test_mistyped_settings),
        cmocka_unit_test(test_wrong_declarations),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
