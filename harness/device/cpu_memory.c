/* How fast threads copy memory. */
#include "device/ceilings.h"
#include "device/host.h"
#include "support/clock.h"
#include "support/memory_limit.h"

#include <math.h>
#include <omp.h>

/* Each thread copies one half of its own part onto the other, which starts out of the caches. */
static void add_memory_ceiling(machine *here, const char *name, int threads, const char *method)
{
    enum { HALF = 8 << 20, PAGE = 4096, COPIES = 4 };
    /* Threads beyond the cores get smaller parts, in whole pages, so that the block stays small. */
    const double share = fmin(1, (double)omp_get_num_procs() / threads);
    const size_t half = (size_t)ceil(share * HALF / PAGE) * PAGE;
    const size_t bytes = (size_t)threads * 2 * half;
    char *block = 2.0 * (double)bytes <= memory_total() ? host_allocate(bytes) : NULL;
    if (!block) {
        return;
    }
    host_fill(block, 1, bytes);
    double least = INFINITY;
    for (int i = 0; i < COPIES; i++) {
        host_flush_cache(block, bytes);
        const double start = clock_now();
#pragma omp parallel for num_threads(threads) if (threads > 1)
        for (size_t part = 0; part < bytes; part += 2 * half) {
            memcpy(block + part, block + part + half, half);
        }
        least = fmin(least, clock_now() - start);
    }
    host_free(block, bytes);
    machine_add_ceiling(here, name, ASSAY_MEMORY_HOST, (double)bytes / least, "B/s", method);
}

void measure_cpu_bus(machine *here)
{
    add_memory_ceiling(here, "memory-all", here->threads, "a copy on all threads at once");
}

void measure_cpu_memory(machine *here, int threads)
{
    add_memory_ceiling(here, "memory", threads, "a copy, counting bytes read and written");
}
