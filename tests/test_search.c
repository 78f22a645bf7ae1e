/* The search, on made-up times. */
#include "support/testing.h"

#include "support/memory.h"
#include "support/random.h"
#include "support/statistics.h"
#include "tune/search.h"

#include <math.h>

enum { BUDGET = 40, LANDSCAPES = 20, SEEDS = 10 };

static const assay_param params[] = {
    {sizeof(assay_param), "a", "1:8", .preset = "3"},
    {sizeof(assay_param), "b", .values = "1:6"},
    {sizeof(assay_param), "c", .values = "1:3"},
    {sizeof(assay_param), "order", .values = "rows,columns"},
    {0},
};
static const assay_variant variant = {sizeof variant, "made-up", .params = params};

static double uniform(uint64_t key, int64_t index)
{
    return (random_signed(random_word(key, index)) + 1) / 2;
}

/* A slanted bowl, with a cliff, a penalty for one word, and up to 4% of roughness. */
static double seconds_of(uint64_t landscape, int64_t configuration)
{
    const param_values values = params_of(&variant, configuration);
    const assay_value *v = values.values;
    const double a = (v[0].real - 1 - 7 * uniform(landscape, 0)) / 7;
    const double b = (v[1].real - 1 - 5 * uniform(landscape, 1)) / 5;
    const double c = (v[2].real - 1 - 2 * uniform(landscape, 2)) / 2;
    const double bowl = 3 * a * a + 2 * b * b + 0.5 * c * c + 2 * a * b;
    const double cliff = v[0].real * v[1].real > 30 ? 2 : 1;
    const double word = v[3].integer == (int64_t)(landscape % 2) ? 1 : 1.2;
    return (1 + bowl) * cliff * word * (1 + 0.04 * uniform(landscape, 3 + configuration));
}

static bool allows_all(const void *context, int64_t configuration)
{
    (void)context, (void)configuration;
    return true;
}

static bool allows_even(const void *context, int64_t configuration)
{
    (void)context;
    return configuration % 2 == 0;
}

/* Returns how many it tried, each once. A landscape of 0 fails them all. */
static size_t run_search(search s, uint64_t landscape, int64_t *tried, double *seconds)
{
    size_t count = 0;
    for (size_t more = 0; (more = search_next(&s, tried + count, 31, seconds));) {
        for (; more > 0; more--, count++) {
            seconds[count] = landscape ? seconds_of(landscape, tried[count] % 288) : INFINITY;
            assert_true(s.allows(NULL, tried[count]));
            for (size_t i = 0; i < count; i++) {
                assert_int_not_equal(tried[i], tried[count]);
            }
        }
    }
    search_free(&s);
    return count;
}

/* Over all landscapes together: where the best lies on the cliff's edge, fewer seeds find it. */
static void test_it_comes_near_the_best(void **state)
{
    (void)state;
    CLEANUP(space_free) param_space space;
    assert_true(space_of_variant(&space, &variant, &(failure){0}));
    int near = 0;
    for (uint64_t landscape = 1; landscape <= LANDSCAPES; landscape++) {
        double best = INFINITY;
        for (int64_t i = 0; i < space_size(&space); i++) {
            best = fmin(best, seconds_of(landscape, i));
        }
        for (uint64_t seed = 1; seed <= SEEDS; seed++) {
            int64_t tried[BUDGET];
            double seconds[BUDGET];
            const search s = {&space, seed, BUDGET, .allows = allows_all};
            assert_int_equal(run_search(s, landscape, tried, seconds), BUDGET);
            assert_int_equal(*tried, 0);
            sort_ascending(seconds, BUDGET);
            near += *seconds <= 1.05 * best;
        }
    }
    assert_in_range(near, LANDSCAPES * SEEDS * 19 / 20, LANDSCAPES * SEEDS);
}

static void test_budgets_and_seeds(void **state)
{
    (void)state;
    CLEANUP(space_free) param_space space;
    assert_true(space_of_variant(&space, &variant, &(failure){0}));
    int64_t tried[3][288];
    double seconds[288];
    const size_t budgets[][2] = {{1, 1}, {2, 2}, {5, 5}, {143, 143}, {144, 144}, {288, 144}};
    for (size_t i = 0; i < sizeof budgets / sizeof *budgets; i++) {
        for (uint64_t landscape = 0; landscape < 2; landscape++) {
            const search s = {&space, 1, budgets[i][0], .allows = allows_even};
            assert_int_equal(run_search(s, landscape, *tried, seconds), budgets[i][1]);
        }
    }
    for (int i = 0; i < 3; i++) {
        run_search((search){&space, 1 + (i == 2), 200, .allows = allows_all}, 1, tried[i], seconds);
    }
    assert_memory_equal(tried[0], tried[1], 200 * sizeof **tried);
    assert_memory_not_equal(tried[0], tried[2], 200 * sizeof **tried);
}

static void test_a_space_too_large_to_list(void **state)
{
    (void)state;
    const assay_param wide[] = {{sizeof *wide, "a", .values = "1:4000"},
                                {sizeof *wide, "b", .values = "1:4000"},
                                {sizeof *wide, "c", .values = "1:4000"},
                                {0}};
    CLEANUP(space_free) param_space space;
    assert_true(
        space_of_variant(&space, &(assay_variant){sizeof variant, .params = wide}, &(failure){0}));
    int64_t tried[BUDGET];
    double seconds[BUDGET];
    assert_int_equal(
        run_search((search){&space, 1, BUDGET, .allows = allows_even}, 1, tried, seconds), BUDGET);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_it_comes_near_the_best),
        cmocka_unit_test(test_budgets_and_seeds),
        cmocka_unit_test(test_a_space_too_large_to_list),
    };
    return RUN_TESTS(tests, NULL, NULL);
}
