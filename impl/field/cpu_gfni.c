/* The kernels for GFNI and AVX-512. */
#define VECTOR_BYTES 64
#define NIBBLE_TABLES gf2_nibble_tables_avx512
#include "field/cpu_dots.h"
#include "field/cpu_nibble_tables.h"
#include "field/cpu_pivots.h"
#include "field/cpu_rows.h"
#include "field/cpu_sums.h"
#include "field/cpu_transpose.h"

const cpu_kernels cpu_gfni = {
    /* Short rows go faster in AVX2's vectors. */
    .gf2_products = {&gf2_sums, &gf2_dots, &gf2_nibble_tables_avx512, &gf2_nibble_tables_avx2,
                     &gf2_packed_gfni},
    .gf256_products = {&gf256_rows, &gf256_dots, &gf256_packed_gfni},
    .transpose = transpose,
    .find_pivots = find_pivots,
};

void cpu_multiply_gfni(assay_context *context, const field *f, const product *job)
{
    cpu_multiply(context, f, job, &cpu_gfni);
}
