#include "core/workspace.h"

#include "core/context.h"
#include "core/device.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    CACHE_LINE = 64,
    HUGE_PAGE = 2 << 20,
    LARGE = HUGE_PAGE / 4,
    /* A GPU's memory sector, and twice what its copy engine asks of a row. */
    ROW_ALIGNMENT = 32,
    /* Rows a multiple of this apart would share a few sets of the CPU's caches. */
    CONFLICT_STRIDE = 512,
};

/* Huge pages spare the kernels' strided accesses most of their TLB misses. */
static void *host_allocate(size_t bytes)
{
    if (bytes < LARGE) {
        return aligned_alloc(CACHE_LINE, bytes);
    }
    const size_t whole = (size_t)round_up((int64_t)bytes, HUGE_PAGE);
    void *data = aligned_alloc(HUGE_PAGE, whole);
    if (data) {
        madvise(data, whole, MADV_HUGEPAGE);
    }
    return data;
}

static void free_slot(assay_context *context, place where, workspace_slot *slot)
{
    if (where == ON_HOST) {
        free(slot->data);
    } else if (slot->data) {
        device_free(context, slot->data);
    }
    context->workspace.bytes -= slot->bytes;
    *slot = (workspace_slot){0};
}

void *workspace_take(assay_context *context, place where, int64_t bytes)
{
    if (failed(context)) {
        return NULL;
    }
    workspace *space = &context->workspace;
    const int size_class = bytes >= LARGE;
    workspace_slot *slot =
        &space->slots[where][size_class * WORKSPACE_SLOTS + space->top.used[where][size_class]++];
    const size_t needed = (size_t)round_up(larger(bytes, 1), CACHE_LINE);
    if (slot->bytes < needed) {
        free_slot(context, where, slot);
        void *data = where == ON_HOST ? host_allocate(needed) : device_allocate(needed);
        if (!data) {
            context_fail(context, ASSAY_OUT_OF_MEMORY, "no %s memory for %.1f MB more of workspace",
                         where == ON_HOST ? "host" : "GPU", (double)needed / 1e6);
            return NULL;
        }
        *slot = (workspace_slot){data, needed};
        space->bytes += needed;
    }
    return slot->data;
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

void workspace_free(assay_context *context, place where)
{
    for (int slot = 0; slot < SIZE_CLASSES * WORKSPACE_SLOTS; slot++) {
        free_slot(context, where, &context->workspace.slots[where][slot]);
    }
}
