/* The bytes that a case moves, the limit that they set, and the estimates that follow from them. */
#include "support/testing.h"

#include "device/roofline.h"
#include "problems/problems.h"
#include "results/doubt.h"
#include "results/schema.h"

#include <jansson.h>

static problem_case case_of(const char *problem, const char *arguments)
{
    problem_case settled;
    failure why;
    assert_true(case_parse(&settled, builtin_problem(problem), NULL, arguments, &why));
    return settled;
}

static void test_bytes(void **state)
{
    (void)state;
    static const struct {
        const char *problem, *arguments;
        int bytes;
    } cases[] = {
        {"gf256-mul", "m=4 k=10 n=101 pad=7", 4 * 10 + 10 * 101 + 4 * 101},
        {"gf256-mul", "m=4 k=10 n=101 op=addmul", 4 * 10 + 10 * 101 + 2 * 4 * 101},
        {"gf2-mul", "m=3 k=65 n=2 pad=1", 3 * 16 + 65 * 8 + 3 * 8},
        {"gf2-mul", "m=3 k=65 n=2 op=mul-bt", 3 * 16 + 2 * 16 + 3 * 8},
        {"gf2-rref", "m=5 n=70 batch=3 op=rank", 3 * (5 * 16 + 8)},
        {"gf2-rref", "m=5 n=70 batch=3", 3 * (2 * 5 * 16 + 5 * 8 + 8)},
        {"det", "n=3 batch=2 mib=0", 2 * (9 + 1) * 8},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(case_of(cases[i].problem, cases[i].arguments).layout.bytes,
                         cases[i].bytes);
    }
}

static void test_the_slower_limit_counts(void **state)
{
    (void)state;
    static const machine here = {.ceilings = {{"gf2", ASSAY_MEMORY_HOST, 100, .threads = 1},
                                              {"memory", ASSAY_MEMORY_HOST, 10, .threads = 1},
                                              {"gf2", ASSAY_MEMORY_HOST, 400, .threads = 16},
                                              {"memory", ASSAY_MEMORY_HOST, 20, .threads = 2},
                                              {"memory", ASSAY_MEMORY_HOST, 40, .threads = 16},
                                              {"gf2", ASSAY_MEMORY_HOST, 50, .threads = 64}},
                                 .ceiling_count = 6};
    static const struct {
        assay_layout layout;
        int threads;
        double seconds;
    } cases[] = {
        {{.work = 800, .ceiling = "gf2", .bytes = 40}, 1, 8},
        {{.work = 800, .ceiling = "gf2", .bytes = 160}, 2, 8},
        {{.work = 800, .ceiling = "gf2", .bytes = 160}, 16, 4},
        {{.work = 800, .ceiling = "gf2"}, 16, 2},
        {{.work = 800, .ceiling = "gf2"}, 64, 2},
        {{.work = 1, .ceiling = "memory", .ceiling_work = 30}, 1, 3},
        {{.work = 800}, 1, 0},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_near("roofline",
                    roofline_seconds(&here, &cases[i].layout, ASSAY_MEMORY_HOST, cases[i].threads),
                    cases[i].seconds, 0);
    }
}

/* The note of a row that passed with two samples, where the roofline is 1 s. */
static const char *doubt_of(double seconds, bool warm, bool disturbed)
{
    static const machine here = {.ceilings = {{"memory", ASSAY_MEMORY_HOST, 10, .threads = 1}},
                                 .ceiling_count = 1};
    static const assay_variant variant = {sizeof variant, .name = "v"};
    static outcome result;
    result = (outcome){ROW_PASS, .sample_count = 2, .seconds = {seconds, seconds},
                       .marks = {{.disturbed = disturbed}}};
    planned_row row = {&variant, 1, .warm = warm};
    const planned_case planned = {.test_case.layout.bytes = 10, .rows = &row, .row_count = 1};
    doubt_rows(&here, &planned, &result);
    return result.verdict.note;
}

static void test_doubtful_times(void **state)
{
    (void)state;
    assert_string_equal(doubt_of(0.5, false, false), "");
    assert_contains(doubt_of(0.1, false, false), "doubtful: 10.0 times");
    assert_string_equal(doubt_of(0.1, true, false), "");
    assert_contains(doubt_of(0.01, true, false), "doubtful: 100.0 times");
    assert_contains(doubt_of(2, false, true), "doubtful: 1 of 2 samples");
}

static void test_ceilings_are_measured_at_each_thread_count(void **state)
{
    (void)state;
    run_assay(0, "sweep gf2-mul n=64 variant=cpu threads=1,2,3 --samples 1 --out counts");
    json_t *manifest = json_load_file("counts/manifest.json", 0, NULL);
    const json_t *ceilings =
        json_object_get(json_array_get(json_object_get(manifest, "runs"), 0), "ceilings");
    int found[4] = {0};
    for (size_t i = 0; i < json_array_size(ceilings); i++) {
        const json_t *threads = json_object_get(json_array_get(ceilings, i), "threads");
        assert_in_range(json_integer_value(threads), 0, 3);
        found[json_integer_value(threads)]++;
    }
    json_decref(manifest);
    const int expected[4] = {found[0], CPU_CEILINGS, CPU_CEILINGS, CPU_CEILINGS};
    assert_memory_equal(found, expected, sizeof found);
}

static void test_an_axis_may_be_named_bytes(void **state)
{
    (void)state;
    string_list header = schema_header(&(string_list){(char *[]){"n", "bytes"}, 2}, TABLE_ROWS);
    assert_true(strings_find(&header, "bytes") < strings_find(&header, "family"));
    assert_string_equal(header.items[strings_find(&header, "note") + 1], "disturbed");
    strings_free(&header);
}

static void test_thin_cases_are_not_taken_for_free(void **state)
{
    (void)state;
    const char *rows = run_assay(0, "sweep gf2-mul m=1000000000 k=2 n=3 threads=1 --dry-run").out;
    assert_contains(rows, "# too slow: gf2-mul n=3 m=1000000000 k=2 op=mul pad=0 family=random "
                          "seed=1 variant=cpu threads=1\n");
}

static void test_rows_from_host_memory_belong_to_the_gpu(void **state)
{
    (void)state;
    run_assay(0, "sweep gf256-mul m=2 k=3 n=5 variant=cpu,cuda-host --samples 1 --out host");
    table csv;
    failure why;
    assert_true(table_scan(&csv, "host/gf256-mul.csv", (table_reading){0}, &why));
    assert_string_equal(table_text(&csv, 0, "bytes"), "31");
    assert_string_equal(table_text(&csv, 1, "device"), "cuda");
    assert_string_equal(table_text(&csv, 1, "threads"), "");
    assert_string_equal(table_text(&csv, 1, "ceiling_fraction"), "");
    table_free(&csv);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_bytes),
        cmocka_unit_test(test_the_slower_limit_counts),
        cmocka_unit_test(test_doubtful_times),
        cmocka_unit_test(test_ceilings_are_measured_at_each_thread_count),
        cmocka_unit_test(test_an_axis_may_be_named_bytes),
        cmocka_unit_test(test_thin_cases_are_not_taken_for_free),
        cmocka_unit_test(test_rows_from_host_memory_belong_to_the_gpu),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
