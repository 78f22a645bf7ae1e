/* All that host code needs of CUDA. A build without CUDA has a version in which no device opens. */
#pragma once

#include "core/context.h"

/* Fills in context->gpu, or fails with ASSAY_UNAVAILABLE. */
C_FUNCTION bool device_open(assay_context *context);

/* Makes a device the calling thread's current one, and returns the one that was. */
C_FUNCTION int device_switch(int number);

/* The number of the GPU that holds this address, or -1. Never starts the driver. */
C_FUNCTION int device_holding(const void *address);

C_FUNCTION void *device_allocate(size_t bytes);

/* Waits for the device first. */
C_FUNCTION void device_free(assay_context *context, void *data);

/* These are queued on the stream. A copy may go in any direction, and includes the whole of a
 * row's last byte. A source in ordinary host memory may be reused as soon as it returns. */
C_FUNCTION void device_copy(assay_context *context, matrix to, matrix from);
C_FUNCTION void device_fill(assay_context *context, void *data, int byte, int64_t bytes);

C_FUNCTION void device_wait(assay_context *context);
