#include "device/roofline.h"

#include <math.h>

/* An H100's, rounded. Surveys are drawn by these, so they must never change. */
static const machine NOMINAL = {.ceilings = {{"gf2", ASSAY_MEMORY_CUDA, .rate = 7.7e15},
                                             {"gf256", ASSAY_MEMORY_CUDA, .rate = 7.7e15 / 24},
                                             {"memory", ASSAY_MEMORY_CUDA, .rate = 3.0e12}},
                                .ceiling_count = 3};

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
