/* The kernels for any CPU. */
#define VECTOR_BYTES 16
#define NIBBLE_TABLES gf2_nibble_tables_portable
#include "field/cpu_dots.h"
#include "field/cpu_nibble_tables.h"
#include "field/cpu_pivots.h"
#include "field/cpu_sums.h"
#include "field/cpu_transpose.h"

const cpu_kernels cpu_portable = {
    .gf2_products = {&gf2_sums, &gf2_dots, &gf2_nibble_tables_portable, &gf2_byte_tables_portable},
    .gf256_products = {&gf256_dots, &gf256_nibble_tables},
    .transpose = transpose,
    .find_pivots = find_pivots,
};

void cpu_multiply_portable(assay_context *context, const field *f, const product *job)
{
    cpu_multiply(context, f, job, &cpu_portable);
}
