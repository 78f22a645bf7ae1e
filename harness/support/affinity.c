#include "support/affinity.h"

#include "support/memory.h"

#include <omp.h>

cpu_set_t affinity_unpin(void)
{
    cpu_set_t pinned = {0};
    sched_getaffinity(0, sizeof pinned, &pinned);
    cpu_set_t cores = pinned;
    for (int place = 0; place < omp_get_num_places(); place++) {
        const int count = omp_get_place_num_procs(place);
        AUTO_FREE int *ids = allocate((size_t)count, sizeof *ids);
        omp_get_place_proc_ids(place, ids);
        for (int i = 0; i < count; i++) {
            CPU_SET((size_t)ids[i], &cores);
        }
    }
    sched_setaffinity(0, sizeof cores, &cores);
    return pinned;
}
