/* The other tests try each method that can run here. This one names those that cannot, and is then
 * a skip, so that a clean run means that every method was tried. */
#include "support/testing.h"

#include "problems/problems.h"

#include <stdio.h>

static assay_memory device;

static void test_a_method_runs_or_says_why_not(void **state)
{
    (void)state;
    assay_context *context = assay_context_create();
    int unavailable = 0;
    for (const assay_problem *const *problem = builtin_problems; *problem; problem++) {
        const char *name = NULL;
        for (size_t i = 0; (name = assay_method_name((*problem)->name, i)); i++) {
            if (method_device(name) != device) {
                continue;
            }
            const assay_status status = assay_method_check(context, (*problem)->name, name);
            if (status != ASSAY_OK) {
                assert_int_equal(status, ASSAY_UNAVAILABLE);
                assert_string_not_equal(assay_context_message(context), "");
                printf("skipped %s %s: %s\n", (*problem)->name, name,
                       assay_context_message(context));
                unavailable++;
            }
        }
    }
    assay_context_destroy(context);
    if (unavailable) {
        skip_for_lack_of("a machine that runs every method");
    }
}

int main(int argc, char **argv)
{
    device = device_under_test(argc, argv);
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_a_method_runs_or_says_why_not)};
    return RUN_TESTS(tests, NULL, NULL);
}
