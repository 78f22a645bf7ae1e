#include "core/workspace.h"

#include "core/context.h"
#include "core/device.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    CACHE_LINE = 64,
    HUGE_PAGE = 2 << 20,
    /* A GPU's memory sector, and twice what its copy engine asks of a row. */
    ROW_ALIGNMENT = 32,
    /* Rows a multiple of this apart would share a few sets of the CPU's caches. */
    CONFLICT_STRIDE = 512,
};

/* Huge pages spare the kernels' strided accesses most of their TLB misses. */
static void *host_allocate(size_t bytes)
{
    if (bytes < HUGE_PAGE / 4) {
        return aligned_alloc(CACHE_LINE, bytes);
    }
    const size_t whole = (size_t)round_up((int64_t)bytes, HUGE_PAGE);
    void *data = aligned_alloc(HUGE_PAGE, whole);
    if (data) {
        madvise(data, whole, MADV_HUGEPAGE);
    }
    return data;
}

static void free_slot(assay_context *context, place where, int slot)
{
    void *data = context->workspace.slots[where][slot].data;
    if (where == ON_HOST) {
        free(data);
    } else if (data) {
        device_free(context, data);
    }
    context->workspace.slots[where][slot].data = NULL;
    context->workspace.slots[where][slot].bytes = 0;
}

void *workspace_take(assay_context *context, place where, int64_t bytes)
{
    if (failed(context)) {
        return NULL;
    }
    workspace *space = &context->workspace;
    const int slot = space->top.used[where]++;
    const size_t needed = (size_t)round_up(larger(bytes, 1), CACHE_LINE);
    if (space->slots[where][slot].bytes < needed) {
        free_slot(context, where, slot);
        void *data = where == ON_HOST ? host_allocate(needed) : device_allocate(needed);
        if (!data) {
            context_fail(context, ASSAY_OUT_OF_MEMORY, "no %s memory for %.1f MB more of workspace",
                         where == ON_HOST ? "host" : "GPU", (double)needed / 1e6);
            return NULL;
        }
        space->slots[where][slot].data = data;
        space->slots[where][slot].bytes = needed;
    }
    return space->slots[where][slot].data;
}

matrix workspace_matrix(assay_context *context, place where, int64_t rows, int64_t width)
{
    int64_t stride = round_up(divide_up(width, 8), ROW_ALIGNMENT);
    if (where == ON_HOST && stride > 0 && stride % CONFLICT_STRIDE == 0) {
        stride += CACHE_LINE;
    }
    uint8_t *data = workspace_take(context, where, rows * stride);
    return (matrix){.data = data, .rows = data ? rows : 0, .width = width, .stride = stride};
}

workspace_mark workspace_top(const assay_context *context)
{
    return context->workspace.top;
}

void workspace_release(assay_context *context, workspace_mark mark)
{
    context->workspace.top = mark;
}

size_t workspace_bytes(const workspace *space)
{
    size_t bytes = 0;
    for (int slot = 0; slot < WORKSPACE_SLOTS; slot++) {
        bytes += space->slots[ON_HOST][slot].bytes + space->slots[ON_DEVICE][slot].bytes;
    }
    return bytes;
}

void workspace_free(assay_context *context, place where)
{
    for (int slot = 0; slot < WORKSPACE_SLOTS; slot++) {
        free_slot(context, where, slot);
    }
}
