/* What kernels on the CPU share. */
#pragma once

#include "core/context.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 16")

/* How many threads are worth waking for work of about this many cycles. Callers keep the team at
 * its full size and leave some of it idle, because OpenMP ends the threads that a smaller team
 * leaves out. */
static inline int cpu_threads_for(const assay_context *context, double cycles)
{
    /* Waking a thread and waiting for it costs a good share of this. */
    const double min_cycles_a_thread = 30000;
    const double worthwhile = cycles / min_cycles_a_thread;
    const int most = context_threads(context);
    return worthwhile >= most ? most : (int)larger((int64_t)worthwhile, 1);
}
