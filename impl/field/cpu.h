/* The kernels that run on the CPU. Their contracts are in kernels.h.
 *
 * Over GF(2) a row here is whole, aligned words, so its last word may be read and rewritten whole.
 */
#pragma once

#include "core/cpu.h"
#include "field/algebra.h"
#include "field/product.h"

/* One way to multiply on one thread, and what it costs. Its jobs have no `b_rows`. */
typedef struct {
    void (*run)(const field *f, const product *job, void *scratch);
    int64_t scratch_bytes;
    bool b_transposed; /* how it wants B */
    /* It rounds sizes up to whole blocks, whose sides are powers of two. */
    product_size block;
    /* Rough cycles to read a block of A or of B, to write one of C, and to multiply two. */
    struct {
        double a, b, c, product;
    } cycles;
} product_kernel;

enum { MAX_PRODUCT_KERNELS = 5 };

struct pivot_window;

/* What is compiled once for each instruction set. */
typedef struct cpu_kernels {
    const product_kernel *gf2_products[MAX_PRODUCT_KERNELS], *gf256_products[MAX_PRODUCT_KERNELS];
    /* On one thread. `rows` maps the rows of `from`, as in a gather. */
    void (*transpose)(const field *f, matrix to, matrix from, const int32_t *rows);
    /* See cpu_window.h. */
    void (*find_pivots)(struct pivot_window *window, const field *f, matrix columns,
                        const uint8_t *taken);
} cpu_kernels;

extern const cpu_kernels cpu_gfni, cpu_avx2, cpu_portable;
extern const product_kernel gf2_packed_gfni, gf256_packed_gfni, gf256_packed_avx2;
extern const product_kernel gf2_nibble_tables_avx512, gf2_nibble_tables_avx2,
    gf2_nibble_tables_portable;
extern const product_kernel gf2_byte_tables_avx2, gf2_byte_tables_portable;

void cpu_multiply(assay_context *context, const field *f, const product *job,
                  const cpu_kernels *kernels);
void cpu_multiply_gfni(assay_context *context, const field *f, const product *job);
void cpu_multiply_avx2(assay_context *context, const field *f, const product *job);
void cpu_multiply_portable(assay_context *context, const field *f, const product *job);

void cpu_gather(assay_context *context, const field *f, const gather *job);
void cpu_transpose(assay_context *context, const field *f, matrix to, matrix from,
                   const int32_t *rows);
void cpu_factor_strip(const algebra *with, const strip_job *job);
bool cpu_eliminate_directly(const algebra *with, const elimination *job);

/* On one thread. */
void cpu_clear(const field *f, matrix m);
int64_t cpu_leading_zero_rows(const field *f, matrix m);

static inline bool cpu_is_zero(const field *f, matrix m)
{
    return cpu_leading_zero_rows(f, m) == m.rows;
}

/* In the workspace, with rows of whole words and no more. It has no rows once the context has
 * failed. */
static inline matrix cpu_compact_matrix(assay_context *context, int64_t rows, int64_t width)
{
    const int64_t stride = round_up(width, 64) / 8;
    uint8_t *data = workspace_take(context, ON_HOST, rows * stride);
    return (matrix){data, data ? rows : 0, width, stride};
}
