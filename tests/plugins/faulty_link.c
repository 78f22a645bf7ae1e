/* A module that was linked without a library that it calls. */
#include <assay/plugin.h>

int absent_multiply(void);

static assay_result run(assay_call *call)
{
    (void)call;
    return absent_multiply();
}

static const assay_variant variants[] = {
    {sizeof(assay_variant), "unlinked", "gf2-mul", .run = run},
    {0},
};

const assay_module assay_plugin = {sizeof(assay_module), ASSAY_PLUGIN_VERSION,
                                   .variants = variants};
