#include "device/machine.h"

#include <math.h>
#include <stdio.h>

void machine_add_ceiling(machine *here, const char *name, assay_memory device, double rate,
                         const char *unit, const char *method)
{
    ceiling *added = &here->ceilings[here->ceiling_count++];
    *added = (ceiling){.device = device, .rate = rate};
    snprintf(added->name, sizeof added->name, "%s", name);
    snprintf(added->unit, sizeof added->unit, "%s", unit);
    snprintf(added->method, sizeof added->method, "%s", method);
}

double machine_ceiling(const machine *here, const char *name, assay_memory device, int threads)
{
    double best = 0;
    for (const ceiling *c = here->ceilings; name && c < here->ceilings + here->ceiling_count; c++) {
        if (c->device == device && c->threads <= threads && strcmp(c->name, name) == 0) {
            best = fmax(best, c->rate);
        }
    }
    return best;
}
