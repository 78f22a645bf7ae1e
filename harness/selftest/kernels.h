/* Wrong kernels. scenes.c says where each runs, and what must catch it. */
#pragma once

#include <assay/plugin.h>

/* A variant with its function's name. */
#define KERNEL(function, for_problem)                                                              \
    {                                                                                              \
        sizeof(assay_variant), #function, for_problem, .run = (function)                           \
    }

#define KERNEL_MODULE(name, ...)                                                                   \
    {                                                                                              \
        sizeof(assay_module), ASSAY_PLUGIN_VERSION, name, "1", __VA_ARGS__                         \
    }

/* These need the library or the reference, so they are part of the program. */
extern const assay_module wrong_field, wrong_eig, wrong_det, wrong_lyra2;
