#include "allocate.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

void *ref_allocate(int64_t count, int64_t item_size)
{
    enum { MACHINE_LACKS = 3, HUGE_PAGE = 2 << 20 };
    void *data = calloc((size_t)count + 1, item_size ? (size_t)item_size : 1);
    if (!data) {
        fputs("assay: out of memory for the reference\n", stderr);
        exit(MACHINE_LACKS);
    }
    /* Page faults would otherwise be most of the cost of a large matrix. */
    if (count * item_size > 2 * HUGE_PAGE) {
        const size_t skipped = -(uintptr_t)data % HUGE_PAGE;
        madvise((char *)data + skipped, (size_t)(count * item_size) - skipped, MADV_HUGEPAGE);
    }
    return data;
}
