#include "support/testing.h"

#include "device/gpu.h"

#include <stdio.h>
#include <stdlib.h>

assay_memory device_under_test(int argc, char **argv)
{
    if (argc < 2 || strcmp(argv[1], "cuda") != 0) {
        return ASSAY_MEMORY_HOST;
    }
    if (gpu_open()) {
        printf("skipped: %s\n", gpu_open());
        exit(EXIT_MACHINE_LACKS);
    }
    return ASSAY_MEMORY_CUDA;
}

assay_memory method_device(const char *method)
{
    return strncmp(method, "cuda", strlen("cuda")) == 0 ? ASSAY_MEMORY_CUDA : ASSAY_MEMORY_HOST;
}

const char *next_method(assay_context *context, const char *problem, assay_memory device,
                        size_t *index)
{
    const bool is_first = *index == 0;
    const char *name = NULL;
    while ((name = assay_method_name(problem, (*index)++))) {
        if (method_device(name) == device &&
            assay_method_check(context, problem, name) == ASSAY_OK) {
            assert_int_equal(assay_context_set_method(context, name), ASSAY_OK);
            return name;
        }
    }
    if (is_first) {
        fail_msg("no method of %s runs on the device under test", problem);
    }
    return NULL;
}
