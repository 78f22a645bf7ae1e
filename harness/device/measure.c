#include "device/measure.h"

#include "device/ceilings.h"
#include "device/cpu_name.h"
#include "device/gpu.h"
#include "device/nvml.h"
#include "support/utf8.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <unistd.h>

void machine_describe(machine *here, bool measure_ceilings)
{
    *here = (machine){.threads = omp_get_max_threads()};
    gethostname(here->host, sizeof here->host - 1);
    cpu_name_read(here->cpu, sizeof here->cpu, "/proc/cpuinfo");
    if (measure_ceilings) {
        machine_measure_threads(here, 1);
        measure_cpu_bus(here);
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

void machine_measure_threads(machine *here, int threads)
{
    const size_t first = here->ceiling_count;
    if (first + CPU_CEILINGS > MAX_CEILINGS) {
        return;
    }
    measure_cpu_memory(here, threads);
    measure_cpu_fields(here, threads);
    measure_cpu_flops(here, threads);
    measure_cpu_rounds(here, threads);
    for (size_t i = first; i < here->ceiling_count; i++) {
        here->ceilings[i].threads = threads;
    }
}

void machine_measure_own(machine *here, const assay_ceiling *own, int threads)
{
    bool wanted = own->device == ASSAY_MEMORY_CUDA ? threads == 0 && !*here->no_gpu : threads > 0;
    for (const ceiling *c = here->ceilings; c < here->ceilings + here->ceiling_count; c++) {
        wanted &= c->threads != threads || strcmp(c->name, own->name) != 0;
    }
    if (!wanted || here->ceiling_count == MAX_CEILINGS) {
        return;
    }
    const double rate = own->measure ? own->measure(threads) : own->rate * fmax(threads, 1);
    if (rate > 0 && isfinite(rate)) {
        ceiling *added = &here->ceilings[here->ceiling_count];
        machine_add_ceiling(here, own->name, own->device, rate, own->unit, own->method);
        utf8_make_valid(added->unit);
        utf8_make_valid(added->method);
        added->threads = threads;
    }
}
