#include "support/memory_limit.h"

#include <math.h>
#include <unistd.h>

static double limit_bytes = INFINITY;

void memory_set_limit(double bytes)
{
    limit_bytes = bytes;
}

double memory_total(void)
{
    return fmin(limit_bytes, (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE));
}
