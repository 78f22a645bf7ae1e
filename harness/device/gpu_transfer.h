/* The harness's own copies between ordinary host memory and the GPU. The driver would make them on
 * one thread, at a fifth of the bus's speed. Both have ended on return. */
#pragma once

#include <stddef.h>

void gpu_upload(void *to, const void *from, size_t bytes);
void gpu_download(void *to, const void *from, size_t bytes);
