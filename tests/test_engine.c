/* Statistics, ranges, lists of edge cases and guard zones. */
#include "problems/problems.h"
#include "support/testing.h"

#include "engine/arena.h"
#include "plan/plan.h"
#include "plan/settings.h"
#include "support/memory.h"
#include "support/statistics.h"

#include <stdlib.h>

/* The ranks are those of the published tables for the median's 95% interval. */
static void test_confidence_interval(void **state)
{
    (void)state;
    static const int ranks[][3] = {{1, 1, 1},  {5, 1, 5},   {6, 1, 6},
                                   {10, 2, 9}, {20, 6, 15}, {100, 40, 61}};
    for (size_t i = 0; i < sizeof ranks / sizeof *ranks; i++) {
        const int count = ranks[i][0];
        double samples[100];
        for (int j = 0; j < count; j++) {
            samples[j] = count - j;
        }
        const summary_statistics s = summarise(samples, (size_t)count);
        assert_true(s.median == (count + 1) / 2.0 && s.least == 1);
        assert_true(s.low == ranks[i][1] && s.high == ranks[i][2]);
    }
}

static void assert_expands(const char *values, size_t count, const char *last)
{
    settings list = {0};
    failure why;
    assert_int_equal(settings_put(&list, "n", values, &why), count > 0);
    if (count) {
        assert_int_equal(list.items[0].count, count);
        assert_string_equal(list.items[0].values[count - 1], last);
    } else {
        assert_contains(why.message, last);
    }
    settings_free(&list);
}

static void test_ranges(void **state)
{
    (void)state;
    assert_expands("63,64,65", 3, "65");
    assert_expands("100:1000:100", 10, "1000");
    assert_expands("1024:65536:x2", 7, "65536");
    assert_expands("0:2,10:25:10", 5, "20");
    assert_expands("1:9223372036854775807:x1000000", 4, "1000000000000000000");
    assert_expands("0:8:x2", 0, "start at 1");
    assert_expands("8:4", 0, "rise");
    assert_expands("1:8:0", 0, "rise");
    assert_expands("1:8:2:1", 0, "FIRST:LAST");
    assert_expands("1,,2", 0, "missing");
    assert_expands("1:9000000000", 0, "more than");
}

static size_t edge_count(const catalog *known, const char *problem, const char *level)
{
    settings words = {0};
    plan edges = {0};
    failure why;
    if (!settings_put(&words, "--level", level, &why) ||
        !plan_add(&edges, known, problem, &words, &why)) {
        fail_msg("%s at level %s: %s", problem, level, why.message);
    }
    const size_t count = edges.count;
    plan_free(&edges);
    settings_free(&words);
    return count;
}

/* The full lists take too long to run here. */
static void test_full_lists_expand(void **state)
{
    (void)state;
    catalog known;
    failure why;
    assert_true(catalog_open(&known, builtin_problems, &why));
    for (size_t i = 0; i < known.count; i++) {
        const char *name = known.entries[i].problem->name;
        assert_true(edge_count(&known, name, "full") > edge_count(&known, name, "quick"));
    }
    catalog_close(&known);
}

/* Flipping any one bit is noticed, unless it is an entry of the output. */
static void test_every_bit_is_guarded(void **state)
{
    (void)state;
    const assay_layout layout = {.arrays = {{"out", ASSAY_OUTPUT, 1, 3, 13, .stride = 8},
                                            {"in", ASSAY_INPUT, 8, 2, 5, .stride = 6}}};
    const arena_map map = arena_map_of(&layout);
    uint8_t *before = allocate(map.bytes, 1);
    arena_poison(&map, before, 0);
    uint8_t *after = memcpy(allocate(map.bytes, 1), before, map.bytes);
    char note[ASSAY_NOTE_SIZE];
    int unnoticed = 0;
    for (size_t byte = 0; byte < map.bytes; byte++) {
        const size_t offset = byte - map.offsets[0];
        for (size_t bit = offset < 32 ? 0 : byte % 8; bit < 8; bit += offset < 32 ? 1 : 8) {
            after[byte] ^= (uint8_t)(1 << bit);
            const bool intact = arena_is_intact(&map, before, after, false, note);
            assert_int_equal(intact, offset < 24 && offset % 8 * 8 + bit < 13);
            unnoticed += intact;
            after[byte] = before[byte];
        }
    }
    assert_int_equal(unnoticed, 3 * 13);
    free(before);
    free(after);
}

/* The zones beside long rows are filled and compared in parts. */
static void test_long_zones_are_guarded(void **state)
{
    (void)state;
    enum { ROW = 1500001, STEP = 1 << 18 };
    const assay_layout layout = {.arrays = {{"out", ASSAY_OUTPUT, 8, 1, ROW, .stride = ROW}}};
    const arena_map map = arena_map_of(&layout);
    uint8_t *before = allocate(map.bytes, 1);
    uint8_t *after = allocate(map.bytes, 1);
    arena_poison(&map, before, 0);
    arena_poison(&map, after, 1);
    size_t alike = 0;
    for (size_t byte = 0; byte < map.bytes; byte++) {
        alike += before[byte] == after[byte];
    }
    assert_int_equal(alike, 0);
    memcpy(after, before, map.bytes);
    char note[ASSAY_NOTE_SIZE];
    for (size_t byte = 0; byte < map.bytes; byte += byte % STEP ? 1 : STEP - 1) {
        after[byte] ^= 1;
        assert_int_equal(arena_is_intact(&map, before, after, false, note),
                         byte - map.offsets[0] < ROW);
        after[byte] ^= 1;
    }
    free(before);
    free(after);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_confidence_interval),    cmocka_unit_test(test_ranges),
        cmocka_unit_test(test_full_lists_expand),      cmocka_unit_test(test_every_bit_is_guarded),
        cmocka_unit_test(test_long_zones_are_guarded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
