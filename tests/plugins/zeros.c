/* A kernel for each built-in problem that answers with zeros. */
#include <assay/plugin.h>

static assay_result zeros(assay_call *call)
{
    for (const assay_array *array = call->arrays; array < call->arrays + ASSAY_MAX_ARRAYS;
         array++) {
        if (array->use == ASSAY_OUTPUT) {
            memset(array->data, 0, (size_t)(array->rows * array->stride));
        }
    }
    return ASSAY_DONE;
}

/* clang-format off */
#define ZEROS(problem) {sizeof(assay_variant), "zeros", problem, .run = zeros}
/* clang-format on */

static const assay_variant variants[] = {
    ZEROS("gf2-mul"),     ZEROS("gf256-mul"), ZEROS("gf2-rref"), ZEROS("gf256-rref"),
    ZEROS("tridiag-eig"), ZEROS("det"),       ZEROS("lyra2"),    {0},
};

const assay_module assay_plugin = {sizeof(assay_module), ASSAY_PLUGIN_VERSION, "zeros", "1",
                                   .variants = variants};
