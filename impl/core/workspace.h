/* Scratch memory, taken and released in stack order.
 *
 * The i-th buffer in use is always slot i, which grows on demand and never shrinks, except under a
 * limit. A call that is repeated therefore finds every slot large enough. Each place has a stack
 * for small buffers and one for large, so that a few lists of indices do not push a matrix into a
 * slot of its own.
 *
 * A CUDA graph keeps the addresses of the buffers that its call took. Such a buffer is retired
 * instead of freed, and lives as long as the context keeps its GPU.
 */
#pragma once

#include "core/matrix.h"

#include <assay/context.h>

/* Strassen's recursion takes two slots a level, and sizes have fewer than 32 bits. */
enum { WORKSPACE_SLOTS = 96, SIZE_CLASSES = 2 };

typedef struct {
    int used[PLACES][SIZE_CLASSES];
} workspace_mark;

typedef struct {
    void *data;
    size_t bytes;
    bool captured;
} workspace_slot;

typedef struct retired_buffer {
    workspace_slot slot;
    struct retired_buffer *next;
} retired_buffer;

typedef struct {
    workspace_slot slots[PLACES][SIZE_CLASSES * WORKSPACE_SLOTS];
    size_t bytes[PLACES]; /* in all the buffers of a place, retired ones too */
    size_t device_limit;  /* 0 for none */
    retired_buffer *retired;
    workspace_mark top;
    bool holding; /* nothing is given back, since work on the side stream will still need it */
} workspace;

/* Uninitialised memory, aligned to 64 bytes or more. NULL once the context has failed. */
C_FUNCTION void *workspace_take(assay_context *context, place where, int64_t bytes);

/* The same as a matrix with aligned rows. Once the context has failed, it has no rows. */
C_FUNCTION matrix workspace_matrix(assay_context *context, place where, int64_t rows,
                                   int64_t width);

/* How many more bytes may be taken on the device before the caller's limit is reached. */
C_FUNCTION int64_t workspace_available(const assay_context *context);

C_FUNCTION workspace_mark workspace_top(const assay_context *context);

/* Gives back everything taken since the mark. */
C_FUNCTION void workspace_release(assay_context *context, workspace_mark mark);

C_FUNCTION void workspace_free(assay_context *context, place where);
C_FUNCTION void workspace_free_retired(assay_context *context);
