/* The OpenBLAS behind the references. It runs on one thread, as their rows say: the harness spreads
 * a batch over the cores itself, and OpenBLAS's own threads would compete with those. */
#pragma once

/* Its version, its kernel for this CPU and its kind of threads. */
const char *ref_blas_description(void);

/* Between these calls it stays on the calling thread, even if it is built on OpenMP or a plug-in
 * has given it more. The second takes what the first returned. */
int ref_blas_begin_serial(void);
void ref_blas_end_serial(int openmp_threads);
