/* Large copies between ordinary host memory and the GPU, at the speed of the bus.
 *
 * CUDA would stage them through pinned memory on one thread. Here all the context's threads fill
 * or empty a ring of pinned buffers, while the bus works on the buffers before.
 */
#pragma once

#include "core/context.h"

/* A matrix on the device with a stride that suits both the kernels and these copies. */
matrix transfer_shape(int64_t rows, int64_t width, int64_t row_alignment);

/* Both use the context's stream. `from` must stay as it is until that has been waited for. */
void transfer_to_device(assay_context *context, matrix to, matrix from);

/* Changes no bit outside `to`, which is complete once the stream has been waited for. */
void transfer_to_host(assay_context *context, matrix to, matrix from);
