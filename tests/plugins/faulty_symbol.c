/* A module with its one symbol misspelt. */
#include <assay/plugin.h>

__attribute__((visibility("default")))
const assay_module assay_plug_in = {.size = sizeof(assay_module), .version = ASSAY_PLUGIN_VERSION};
