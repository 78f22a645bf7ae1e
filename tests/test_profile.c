/* `assay profile`: reading both profilers' counters, and a run under perf. */
#include "support/testing.h"

#include "results/counters.h"

#include <math.h>
#include <stdlib.h>

static void assert_counter(const counter_list *list, const char *part, const char *name,
                           double expected)
{
    const counter *c = list->items;
    while (strcmp(c->part, part) != 0 || strcmp(c->name, name) != 0) {
        assert_true(++c < list->items + list->count);
    }
    assert_near(name, c->value, expected, 1e-9 * expected);
}

static void test_launches_add_up_by_kernel(void **state)
{
    (void)state;
    write_text("launches.csv",
               "ID,Kernel Name,gpu__time_duration.sum,dram__bytes_read.sum,dram__bytes_write.sum,"
               "sm__warps_active.avg.pct_of_peak_sustained_active,launch__registers_per_thread\n"
               ",,ns,byte,byte,%,register/thread\n"
               "0,pack,500,100,0,90,16\n"
               "1,\"solve<8, 2>\",\"1,000\",\"2,000\",50,20,40\n"
               "2,\"solve<8, 2>\",\"3,000\",800,50,60,32\n");
    counter_list list = {0};
    failure why;
    assert_true(counters_read_ncu(&list, "launches.csv", 2000, &why));
    assert_counter(&list, WHOLE_CALL, "launches", 3);
    assert_counter(&list, WHOLE_CALL, "time", 4.5e-6);
    assert_counter(&list, WHOLE_CALL, "traffic over the least", 1.5);
    assert_counter(&list, "solve<8, 2>", "occupancy", 50);
    assert_counter(&list, "solve<8, 2>", "registers a thread", 40);
    assert_string_equal(list.items[list.count - 1].part, "pack");
    assert_true(counters_write(&list, "counters.csv", &why));
    assert_contains(contents("counters.csv"), "\"solve<8, 2>\",FP64 pipe,,%");
    counters_free(&list);
}

static void test_two_kinds_of_core_add_up(void **state)
{
    (void)state;
    write_text("perf.txt", "# started on a Monday\n\n"
                           "2.50,msec,task-clock:u,2500000,100.00,0.013,CPUs utilized\n"
                           "1000,,cpu_core/cycles/u,2500000,100.00,,\n"
                           "500,,cpu_atom/cycles/u,2500000,100.00,,\n"
                           "4500,,cpu_core/instructions/u,2500000,100.00,,\n"
                           "<not counted>,,cpu_atom/instructions/u,0,0.00,,\n"
                           "<not supported>,,branch-misses,0,100.00,,\n"
                           "10,,cache-misses,2500000,100.00,,\n");
    counter_list list = {0};
    assert_true(counters_read_perf(&list, "perf.txt", 320, &(failure){0}));
    assert_counter(&list, WHOLE_CALL, "time on all cores", 2.5e-3);
    assert_counter(&list, WHOLE_CALL, "instructions a cycle", 3);
    assert_counter(&list, WHOLE_CALL, "traffic over the least", 2);
    assert_true(isnan(counters_value(&list, "mispredicted branches")));
    counters_free(&list);
}

static void test_what_is_missing_is_named(void **state)
{
    (void)state;
    assert_contains(run_assay(2, "profile det n=8").err, "name the variant");
    assert_contains(run_assay(2, "profile n=8").err, "needs a problem");
    run_shell("PATH=/nowhere \"$ASSAY\" profile det variant=cpu >/dev/null 2>said; test $? = 3 &&"
              "grep -q 'cannot profile with perf: .*not found' said && rmdir profiles");
}

/* Starting the program takes thousands of page faults, and a warm call none. */
static void test_only_the_call_is_counted(void **state)
{
    (void)state;
    if (system("perf stat true >/dev/null 2>&1") != 0) {
        skip_for_lack_of("perf");
    }
    run_shell(
        "\"$ASSAY\" profile det n=2 variant=cpu threads=1 --out 'my profiles' >/dev/null 2>said ||"
        "grep -q 'no hardware counters' said");
    counter_list list = {0};
    assert_true(counters_read_perf(&list, "my profiles/det.cpu.1/perf.txt", 0, &(failure){0}));
    assert_true(counters_value(&list, "time on all cores") > 0);
    assert_true(counters_value(&list, "page faults") < 100);
    counters_free(&list);
    assert_contains(run_assay(1, "profile scale variant=idle --plugin \"$PLUGINS\"/faulty.so").err,
                    "idle failed the check");
    assert_contains(
        run_assay(1, "profile scale variant=crashes --plugin \"$PLUGINS\"/faulty.so").err,
        "crashed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_launches_add_up_by_kernel),
        cmocka_unit_test(test_two_kinds_of_core_add_up),
        cmocka_unit_test(test_what_is_missing_is_named),
        cmocka_unit_test(test_only_the_call_is_counted),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
