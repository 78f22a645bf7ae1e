#include "core/workspace.h"

#include "core/context.h"
#include "core/device.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    CACHE_LINE = 64,
    HUGE_PAGE = 2 << 20,
    LARGE = HUGE_PAGE / 4,
    /* A GPU's memory sector, and twice what TMA asks of a row. */
    ROW_ALIGNMENT = 32,
    /* Rows a multiple of this apart would share a few sets of the CPU's caches. */
    CONFLICT_STRIDE = 512,
    /* A slot in use may have one part in so many of the caller's limit to spare. */
    MAX_SPARE_SHARE = 32,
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

static void retire(assay_context *context, workspace_slot slot)
{
    retired_buffer *retired = malloc(sizeof *retired);
    if (!retired) {
        context_fail(context, ASSAY_OUT_OF_MEMORY, "no host memory to keep a graph's workspace");
        return;
    }
    *retired = (retired_buffer){slot, context->workspace.retired};
    context->workspace.retired = retired;
}

static void free_buffer(assay_context *context, place where, workspace_slot slot)
{
    if (where == ON_HOST) {
        free(slot.data);
    } else {
        device_free(context, slot.data);
    }
    context->workspace.bytes[where] -= slot.bytes;
}

/* Freeing waits for the device, which would also spoil a capture in progress. */
static void free_slot(assay_context *context, place where, workspace_slot *slot)
{
    if (slot->data && where == ON_DEVICE && (slot->captured || context->gpu.capturing)) {
        retire(context, *slot);
    } else if (slot->data) {
        free_buffer(context, where, *slot);
    }
    *slot = (workspace_slot){0};
}

static bool is_in_use(const workspace *space, place where, int slot)
{
    return slot % WORKSPACE_SLOTS < space->top.used[where][slot / WORKSPACE_SLOTS];
}

int64_t workspace_available(const assay_context *context)
{
    const workspace *space = &context->workspace;
    if (!space->device_limit) {
        return INT64_MAX;
    }
    /* Held back for what the slots of the next few buffers may have to spare. */
    enum { NEXT_BUFFERS = 4 };
    int64_t available =
        (int64_t)(space->device_limit - space->device_limit / MAX_SPARE_SHARE * NEXT_BUFFERS);
    for (int slot = 0; slot < SIZE_CLASSES * WORKSPACE_SLOTS; slot++) {
        available -=
            is_in_use(space, ON_DEVICE, slot) ? (int64_t)space->slots[ON_DEVICE][slot].bytes : 0;
    }
    for (const retired_buffer *retired = space->retired; retired; retired = retired->next) {
        available -= (int64_t)retired->slot.bytes;
    }
    return available;
}

/* Gives up idle slots if that is what it takes to stay within the limit. */
static bool free_idle_slots(assay_context *context, size_t needed)
{
    workspace *space = &context->workspace;
    for (int slot = 0; space->bytes[ON_DEVICE] + needed > space->device_limit; slot++) {
        if (slot == SIZE_CLASSES * WORKSPACE_SLOTS) {
            return context_fail(context, ASSAY_OUT_OF_MEMORY,
                                "%.1f MB of GPU memory are needed, but the limit is %.1f MB",
                                (double)(space->bytes[ON_DEVICE] + needed) / 1e6,
                                (double)space->device_limit / 1e6);
        }
        if (!is_in_use(space, ON_DEVICE, slot)) {
            free_slot(context, ON_DEVICE, &space->slots[ON_DEVICE][slot]);
        }
    }
    return true;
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
    /* Under a limit, what a slot has to spare may be wanted by the next. */
    const bool limited = where == ON_DEVICE && space->device_limit;
    const bool wasteful = limited && !slot->captured && !context->gpu.capturing &&
                          slot->bytes > needed + space->device_limit / MAX_SPARE_SHARE;
    if (slot->bytes < needed || wasteful) {
        free_slot(context, where, slot);
        if (limited && !free_idle_slots(context, needed)) {
            return NULL;
        }
        void *data = where == ON_HOST ? host_allocate(needed) : device_allocate(needed);
        if (!data) {
            context_fail(context, ASSAY_OUT_OF_MEMORY, "no %s memory for %.1f MB more of workspace",
                         where == ON_HOST ? "host" : "GPU", (double)needed / 1e6);
            return NULL;
        }
        *slot = (workspace_slot){data, needed, false};
        space->bytes[where] += needed;
    }
    slot->captured |= context->gpu.capturing;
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
    if (!context->workspace.holding) {
        context->workspace.top = mark;
    }
}

void workspace_free(assay_context *context, place where)
{
    for (int slot = 0; slot < SIZE_CLASSES * WORKSPACE_SLOTS; slot++) {
        free_slot(context, where, &context->workspace.slots[where][slot]);
    }
}

void workspace_free_retired(assay_context *context)
{
    while (context->workspace.retired) {
        retired_buffer *retired = context->workspace.retired;
        context->workspace.retired = retired->next;
        free_buffer(context, ON_DEVICE, retired->slot);
        free(retired);
    }
}
