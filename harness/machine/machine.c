#include "machine/machine.h"

#include "engine/gpu.h"
#include "machine/measure.h"
#include "machine/nvml.h"
#include "support/clock.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <unistd.h>

static void read_cpu_name(char name[static 128])
{
    FILE *file = fopen("/proc/cpuinfo", "r");
    char line[256];
    while (file && !*name && fgets(line, sizeof line, file)) {
        sscanf(line, "model name : %127[^\n]", name);
    }
    if (file) {
        fclose(file);
    }
}

void machine_describe(machine *here, bool measure_ceilings)
{
    *here = (machine){.threads = omp_get_max_threads()};
    gethostname(here->host, sizeof here->host - 1);
    read_cpu_name(here->cpu);
    if (measure_ceilings) {
        measure_cpu(here);
        measure_cpu_rounds(here);
    }
    if (gpu_open()) {
        snprintf(here->no_gpu, sizeof here->no_gpu, "%s", gpu_open());
        return;
    }
#ifdef ASSAY_CUDA
    describe_gpu(&here->gpu);
    nvml_describe(&here->gpu);
    if (measure_ceilings) {
        measure_gpu(here);
        measure_gpu_rounds(here);
    }
#endif
}

double least_seconds(void (*burst)(void))
{
    const int bursts = 20;
    double least = INFINITY;
    for (int i = 0; i < bursts; i++) {
        const double start = clock_now();
        burst();
        least = fmin(least, clock_now() - start);
    }
    return least;
}

void machine_add_ceiling(machine *here, const char *name, assay_memory device, double rate,
                         const char *unit, const char *method)
{
    ceiling *added = &here->ceilings[here->ceiling_count++];
    *added = (ceiling){.device = device, .rate = rate};
    snprintf(added->name, sizeof added->name, "%s", name);
    snprintf(added->unit, sizeof added->unit, "%s", unit);
    snprintf(added->method, sizeof added->method, "%s", method);
}

double machine_ceiling(const machine *here, const char *name, assay_memory device)
{
    for (size_t i = 0; name && i < here->ceiling_count; i++) {
        if (here->ceilings[i].device == device && strcmp(here->ceilings[i].name, name) == 0) {
            return here->ceilings[i].rate;
        }
    }
    return 0;
}
