#include "core/threads.h"

#include <omp.h>
#include <pthread.h>

/* OpenMP ends the process if it cannot start a thread, and threads beyond the processors gain
 * nothing. Up to this many are started all the same, so that a small machine can test a split. */
enum { MAX_OVERSUBSCRIBED = 64 };

int threads_to_start(int asked)
{
    const int threads = asked ? asked : omp_get_max_threads();
    if (threads <= MAX_OVERSUBSCRIBED) {
        return threads;
    }
    const int processors = omp_get_num_procs();
    const int most = processors > MAX_OVERSUBSCRIBED ? processors : MAX_OVERSUBSCRIBED;
    return threads < most ? threads : most;
}

/* A child inherits libgomp's record of its idle threads but not the threads, and would wait for
 * them for ever. Once they are released, both processes start new ones when they need them. */
static void release_idle_threads(void)
{
    omp_pause_resource_all(omp_pause_soft);
}

/* At loading, since the idle threads may be from the program's own use of OpenMP. */
__attribute__((constructor)) static void prepare_for_fork(void)
{
    pthread_atfork(release_idle_threads, NULL, NULL);
}
