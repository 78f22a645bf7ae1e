/* Scratch memory, taken and released in stack order.
 *
 * The i-th buffer in use is always slot i, which grows on demand and never shrinks. A call that is
 * repeated therefore finds every slot large enough.
 */
#pragma once

#include "core/matrix.h"

#include <assay/context.h>

/* Strassen's recursion takes two slots a level, and sizes have fewer than 32 bits. */
enum { WORKSPACE_SLOTS = 96 };

typedef struct {
    int used[PLACES];
} workspace_mark;

typedef struct {
    struct {
        void *data;
        size_t bytes;
    } slots[PLACES][WORKSPACE_SLOTS];
    workspace_mark top;
} workspace;

/* Uninitialised memory, aligned to 64 bytes or more. NULL once the context has failed. */
C_FUNCTION void *workspace_take(assay_context *context, place where, int64_t bytes);

/* The same as a matrix with aligned rows. Once the context has failed, it has no rows. */
C_FUNCTION matrix workspace_matrix(assay_context *context, place where, int64_t rows,
                                   int64_t width);

C_FUNCTION workspace_mark workspace_top(const assay_context *context);

/* Gives back everything taken since the mark. */
C_FUNCTION void workspace_release(assay_context *context, workspace_mark mark);

C_FUNCTION size_t workspace_bytes(const workspace *space);
C_FUNCTION void workspace_free(assay_context *context, place where);
