/* A module for an interface that does not exist. */
#include <assay/plugin.h>

const assay_module assay_plugin = {.size = sizeof(assay_module),
                                   .version = ASSAY_PLUGIN_VERSION + 98};
