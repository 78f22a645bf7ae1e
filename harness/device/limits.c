#include "device/limits.h"

#include "device/cgroup.h"
#include "support/memory_limit.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

int limits_most_threads(void)
{
    return omp_get_max_active_levels() > 0 ? omp_get_thread_limit() : 1;
}

void limits_apply(const char *root)
{
    const cgroup_limits allowed = cgroup_read_limits(root);
    memory_set_limit(allowed.memory_bytes);
    /* A thread with only part of a CPU's time would be stopped in the middle of samples. */
    const double cpus = getenv("OMP_NUM_THREADS") ? INFINITY : fmax(1, floor(allowed.cpus));
    omp_set_num_threads((int)fmin(fmin(omp_get_max_threads(), cpus), limits_most_threads()));
    omp_set_dynamic(0); /* or a row could run on fewer threads than it records */
}
