#include "device/roofline.h"

#include "support/names.h"

#include <math.h>

/* An H100's, rounded. Surveys are drawn by these, so they must never change. */
static const machine NOMINAL = {.ceilings = {{"gf2", ASSAY_MEMORY_CUDA, .rate = 7.7e15},
                                             {"gf256", ASSAY_MEMORY_CUDA, .rate = 7.7e15 / 24},
                                             {"memory", ASSAY_MEMORY_CUDA, .rate = 3.0e12},
                                             {"fp64", ASSAY_MEMORY_CUDA, .rate = 3.3e13},
                                             {"fp32", ASSAY_MEMORY_CUDA, .rate = 6.6e13},
                                             {"blake2b", ASSAY_MEMORY_CUDA, .rate = 1.1e11},
                                             {"gf2-mma", ASSAY_MEMORY_CUDA, .rate = 5.1e15}},
                                .ceiling_count = 7};

bool roofline_check_ceiling(const char *name, failure *why)
{
    name_list valid = {0};
    for (size_t i = 0; i < NOMINAL.ceiling_count; i++) {
        name_list_add(&valid, NOMINAL.ceilings[i].name);
    }
    return machine_ceiling(&NOMINAL, name, ASSAY_MEMORY_CUDA, 1) > 0 ||
           strcmp(name, "memory-all") == 0 || fail_unknown(why, "ceiling", name, &valid);
}

static double seconds_at(const machine *here, const char *name, double amount, assay_memory device,
                         int threads)
{
    const double rate = machine_ceiling(here, name, device, threads);
    return rate > 0 ? amount / rate : 0;
}

double roofline_seconds(const machine *here, const assay_layout *layout, assay_memory device,
                        int threads)
{
    const double work = layout->ceiling_work > 0 ? layout->ceiling_work : layout->work;
    return fmax(seconds_at(here, layout->ceiling, work, device, threads),
                seconds_at(here, "memory", layout->bytes, device, threads));
}

double roofline_nominal_seconds(const assay_layout *layout)
{
    return roofline_seconds(&NOMINAL, layout, ASSAY_MEMORY_CUDA, 1);
}
