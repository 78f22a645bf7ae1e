#pragma once

#include "tridiag/job.h"

#ifndef __CUDACC__
#include "core/method.h"

extern const method tridiag_methods[];

tridiag_kernel tridiag_pack_cpu, tridiag_count_cpu;
tridiag_kernel tridiag_find_avx512, tridiag_find_avx2, tridiag_find_portable;
tridiag_kernel tridiag_vectors_avx512, tridiag_vectors_avx2, tridiag_vectors_portable;
#endif

C_FUNCTION tridiag_kernel tridiag_pack_cuda;
C_FUNCTION tridiag_kernel tridiag_count_cuda;
C_FUNCTION tridiag_kernel tridiag_find_cuda;
C_FUNCTION tridiag_kernel tridiag_find_baseline;
C_FUNCTION tridiag_kernel tridiag_vectors_cuda;

/* The short cuts of tridiag_find_cuda. The first does the whole of a tiny job. The second takes the
 * matrices that split into short blocks, and marks them in their facts. */
C_FUNCTION tridiag_kernel tridiag_find_tiny_cuda;
C_FUNCTION tridiag_kernel tridiag_find_split_cuda;

/* Follows the shared search or the baseline: puts the values in order, and pads them with NaN. */
C_FUNCTION tridiag_kernel tridiag_sort_cuda;
