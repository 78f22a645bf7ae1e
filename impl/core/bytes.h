/* Plain arrays of bytes, on the host or on the GPU. */
#pragma once

#include "core/context.h"

static inline matrix as_row(const void *data, int64_t bytes)
{
    return (matrix){.data = (uint8_t *)data, .rows = 1, .width = 8 * bytes, .stride = bytes};
}

/* Moves bytes between the host and memory that is `where`. When send returns, its source may be
 * reused. When fetch returns, they have arrived. */
C_FUNCTION void send_bytes(assay_context *context, place where, void *to, const void *from,
                           int64_t bytes);
C_FUNCTION void fetch_bytes(assay_context *context, place where, void *to, const void *from,
                            int64_t bytes);
C_FUNCTION void fill_bytes(assay_context *context, place where, void *to, int byte, int64_t bytes);
