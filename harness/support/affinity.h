/* OpenMP may have pinned this thread to one core, and a program that it starts would inherit that.
 */
#pragma once

#include <sched.h>

/* Lets this thread run on the cores of all OpenMP's places. Returns the cores that it had. */
cpu_set_t affinity_unpin(void);
