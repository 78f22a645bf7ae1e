/* --device, and what is said of a GPU that cannot be used. */
#include "support/testing.h"

#include "device/gpu_choice.h"
#include "support/memory.h"

#include <stdlib.h>

#define VISIBLE "CUDA_VISIBLE_DEVICES"

static const char *explained(gpu_fault fault, int capability, int driver)
{
    static char text[128];
    gpu_explain(text, sizeof text, (gpu_refusal){fault, "CUDA's words", capability, driver, 13000});
    return text;
}

static void each_obstacle_is_named(void **state)
{
    (void)state;
    assert_string_equal(explained(GPU_OLD_FOR_RUNTIME, 0, 0), "no GPU: there is no NVIDIA driver");
    assert_string_equal(explained(GPU_ABSENT, 0, 13000), "no GPU: CUDA's words");
    assert_string_equal(explained(GPU_OTHER_ERROR, 75, 13000),
                        "the GPU is too old: its compute capability is 7.5, and 8.0 is needed");
    assert_string_equal(explained(GPU_OLD_FOR_RUNTIME, 0, 12020),
                        "the NVIDIA driver is too old: it supports CUDA 12.2, and this build's "
                        "runtime needs 13.0");
    assert_contains(explained(GPU_OLD_FOR_PTX, 120, 12080), "12.8, and this build's PTX needs");
    assert_string_equal(explained(GPU_OTHER_ERROR, 90, 13000),
                        "the GPU cannot be used: CUDA's words");
}

static void the_number_counts_the_visible_gpus(void **state)
{
    (void)state;
    failure why;
    unsetenv(VISIBLE);
    assert_true(gpu_choose("3", &why));
    assert_string_equal(getenv(VISIBLE), "3");
    assert_string_equal(explained(GPU_ABSENT, 0, 13000), "there is no GPU 3, counting from 0");
    setenv(VISIBLE, "5,GPU-8932f937,2", 1);
    assert_false(gpu_choose("3", &why));
    assert_contains(why.message, "no GPU 3, counting from 0, in " VISIBLE "=5,GPU-8932f937,2");
    assert_true(gpu_choose("1", &why));
    assert_string_equal(getenv(VISIBLE), "GPU-8932f937");
    setenv(VISIBLE, "", 1);
    assert_false(gpu_choose("0", &why));
    unsetenv(VISIBLE);
}

static void every_command_refuses_a_bad_number(void **state)
{
    (void)state;
    static const char *const commands[] = {"list",           "doctor",
                                           "selftest",       "run det a.txt",
                                           "verify det n=2", "sweep det n=2 --out none"};
    write_text("a.txt", "1\n");
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        char *arguments = format_text("%s --device -1", commands[i]);
        assert_contains(run_assay(2, arguments).err, "--device -1 is not a GPU's number");
        arguments = extend_text(arguments, " --device 999");
        assert_null(strstr(run_assay(3, arguments).out, "passed"));
        free(arguments);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_obstacle_is_named),
        cmocka_unit_test(the_number_counts_the_visible_gpus),
        cmocka_unit_test(every_command_refuses_a_bad_number),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
