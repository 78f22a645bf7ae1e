/* The kernels for AVX2. */
#define VECTOR_BYTES 32
#define NIBBLE_TABLES gf2_nibble_tables_avx2
#include "field/cpu_dots.h"
#include "field/cpu_nibble_tables.h"
#include "field/cpu_pivots.h"
#include "field/cpu_rows.h"
#include "field/cpu_sums.h"
#include "field/cpu_transpose.h"

const cpu_kernels cpu_avx2 = {
    .gf2_products = {&gf2_sums, &gf2_dots, &gf2_nibble_tables_avx2, &gf2_byte_tables_avx2},
    .gf256_products = {&gf256_rows, &gf256_dots, &gf256_packed_avx2},
    .transpose = transpose,
    .find_pivots = find_pivots,
};

void cpu_multiply_avx2(assay_context *context, const field *f, const product *job)
{
    cpu_multiply(context, f, job, &cpu_avx2);
}
