/* The kernels that run on the CPU. Their contracts are in kernels.h. */
#pragma once

#include "core/cpu.h"
#include "field/algebra.h"

void cpu_gather(assay_context *context, const field *f, const gather *job);
void cpu_transpose(assay_context *context, const field *f, matrix to, matrix from,
                   const int32_t *rows);
void cpu_factor_strip(const algebra *with, const strip_job *job);

void cpu_multiply_tables(assay_context *context, const field *f, const product *job);
void cpu_multiply_tables_avx2(assay_context *context, const field *f, const product *job);
void cpu_multiply_gfni(assay_context *context, const field *f, const product *job);
void gf256_multiply_avx2(assay_context *context, const field *f, const product *job);

/* One thread's C += A·B, with scratch memory of its own. */
typedef void cpu_product(const field *f, matrix c, matrix a, matrix b, void *scratch);

/* Brings a product into that plain form, and shares C out among the threads. */
void cpu_multiply(assay_context *context, const field *f, const product *job, cpu_product *kernel,
                  int64_t scratch_bytes);
