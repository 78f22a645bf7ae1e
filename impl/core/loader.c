/* Asks the dynamic loader whether NVIDIA's driver is in the process. */
#include "core/device.h"

#include <link.h>
#include <string.h>

typedef struct {
    uint64_t loads_searched, loads;
    bool found;
} search;

/* Reading every library's name takes longer than a small product, so that is done only when one has
 * been loaded since the last search. */
static int visit_library(struct dl_phdr_info *library, size_t size, void *argument)
{
    (void)size;
    search *state = argument;
    state->loads = library->dlpi_adds;
    if (state->loads == state->loads_searched) {
        return 1;
    }
    state->found = strstr(library->dlpi_name, "libcuda.so");
    return state->found;
}

bool device_driver_is_loaded(assay_context *context)
{
    if (!context->driver_is_loaded) {
        search state = {.loads_searched = context->loads_searched};
        dl_iterate_phdr(visit_library, &state);
        context->loads_searched = state.loads;
        context->driver_is_loaded = state.found;
    }
    return context->driver_is_loaded;
}
