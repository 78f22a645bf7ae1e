/* Ranges of values, and the problems' lists of edge cases, expand into cases. */
#include "support/testing.h"

#include "plan/plan.h"
#include "plan/settings.h"
#include "problems/problems.h"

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
    settings arguments = {0};
    plan edges = {0};
    failure why;
    if (!settings_put(&arguments, "--level", level, &why) ||
        !plan_add(&edges, known, problem, &arguments, &why)) {
        fail_msg("%s at level %s: %s", problem, level, why.message);
    }
    const size_t count = edges.count;
    plan_free(&edges);
    settings_free(&arguments);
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_ranges),
        cmocka_unit_test(test_full_lists_expand),
    };
    return RUN_TESTS(tests, NULL, NULL);
}
