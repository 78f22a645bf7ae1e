#include "support/testing.h"

#include "engine/gpu.h"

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
