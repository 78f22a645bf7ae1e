/* A thread that never chose to wait has lost whatever time it did not run, be it to another
 * process, a cgroup's quota or the hypervisor. Threads that wait for each other cannot be judged
 * so. For them the scheduler's own account serves: how long each stood in the queue for a core. */
#include "device/preemption.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

static double cpu_seconds(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

static struct rusage usage_of(int whom)
{
    struct rusage usage = {0};
    getrusage(whom, &usage);
    return usage;
}

/* Of all threads together. */
static double queued_seconds(void)
{
    double nanoseconds = 0;
    glob_t threads = {0};
    glob("/proc/self/task/*/schedstat", GLOB_NOSORT, NULL, &threads);
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        FILE *file = fopen(threads.gl_pathv[i], "re");
        double queued = 0;
        if (file) {
            nanoseconds += fscanf(file, "%*f %lf", &queued) == 1 ? queued : 0;
            fclose(file);
        }
    }
    globfree(&threads);
    return 1e-9 * nanoseconds;
}

preemption_watch preemption_begin(bool threaded)
{
    preemption_watch now = {.threaded = threaded};
    if (threaded) {
        now.queued_seconds = queued_seconds();
        now.preemptions = usage_of(RUSAGE_SELF).ru_nivcsw;
    }
    now.yields = usage_of(RUSAGE_THREAD).ru_nvcsw;
    now.cpu_seconds = cpu_seconds();
    return now;
}

double preemption_end(preemption_watch before, double elapsed)
{
    const double idle = elapsed - (cpu_seconds() - before.cpu_seconds);
    const bool has_waited = usage_of(RUSAGE_THREAD).ru_nvcsw != before.yields;
    const bool in_queue = before.threaded && usage_of(RUSAGE_SELF).ru_nivcsw != before.preemptions;
    return fmax(has_waited ? 0 : idle, in_queue ? queued_seconds() - before.queued_seconds : 0);
}
