/* A context notices NVIDIA's driver whenever the program loads it. A module stands in for it. */
#include "support/testing.h"

#include "core/device.h"

#include <dlfcn.h>

static void a_driver_that_comes_late_is_found(void **state)
{
    (void)state;
    run_shell("cp \"$PLUGINS/sum.so\" other.so && cp other.so libcuda.so.1");
    assay_context *context = assay_context_create();
    assert_false(device_driver_is_loaded(context));
    assert_false(device_driver_is_loaded(context));
    assert_non_null(dlopen("./other.so", RTLD_NOW));
    assert_false(device_driver_is_loaded(context));
    assert_non_null(dlopen("./libcuda.so.1", RTLD_NOW));
    assert_true(device_driver_is_loaded(context));
    assay_context_destroy(context);

    context = assay_context_create();
    assert_true(device_driver_is_loaded(context));
    assay_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_driver_that_comes_late_is_found)};
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
