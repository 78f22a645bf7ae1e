#include "algebra.h"
#include "allocate.h"
#include "tiles.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* target += factor·source. `products` has 256 for each factor. */
static void add_multiple(uint8_t *restrict target, const uint8_t *restrict source, int64_t bytes,
                         unsigned factor, const uint8_t *products)
{
    if (factor == 1) {
        for (int64_t i = 0; i < bytes; i++) {
            target[i] ^= source[i];
        }
    } else if (factor) {
        for (int64_t i = 0; i < bytes; i++) {
            target[i] ^= products[256 * factor + source[i]];
        }
    }
}

/* Each factor's products are sums of its products with the powers of x. */
static uint8_t *product_table(ref_field field)
{
    uint8_t *products = ref_allocate(1 << field.bits, 256);
    for (unsigned factor = 0; factor < 1U << field.bits; factor++) {
        uint8_t *row = products + 256 * (size_t)factor;
        for (unsigned power = 1; power < 1U << field.bits; power *= 2) {
            const unsigned product = ref_times(field, factor, power);
            for (unsigned rest = 0; rest < power; rest++) {
                row[power + rest] = (uint8_t)(product ^ row[rest]);
            }
        }
    }
    return products;
}

/* The first column from `col` on that is not zero in every row, or m.cols. */
static int64_t next_pivot_column(ref_matrix m, int64_t col)
{
    for (int64_t row = 0; row < m.rows && m.cols > col; row++) {
        m.cols = ref_leading_column(m, row, col);
    }
    return m.cols;
}

/* Adding a multiple of one row to every row. */
typedef struct {
    ref_matrix m;
    uint8_t *products;
    uint8_t *source;   /* a copy of that row */
    uint8_t *factors;  /* one for each row */
    int64_t rank, col; /* where the pivot is */
} row_operation;

/* They make the column zero, but for a one at the pivot. */
static void find_factors(ref_tile tile, void *shared)
{
    const row_operation op = *(const row_operation *)shared;
    const uint8_t *times_pivot = op.products + 256 * (size_t)ref_get(op.m, op.rank, op.col);
    const ptrdiff_t inverse = (const uint8_t *)memchr(times_pivot, 1, 256) - times_pivot;
    for (int64_t row = tile.row; row < tile.row + tile.rows; row++) {
        op.factors[row] =
            op.products[256 * inverse + (ref_get(op.m, row, op.col) ^ (row == op.rank))];
    }
}

static void add_multiples(ref_tile tile, void *shared)
{
    const row_operation op = *(const row_operation *)shared;
    const ref_matrix part = ref_window(op.m, tile);
    for (int64_t row = 0; row < tile.rows; row++) {
        add_multiple(ref_row(part, row), op.source + (tile.col * op.m.field.bits) / 8,
                     ref_row_bytes(part), op.factors[tile.row + row], op.products);
    }
}

/* The rows from `op.rank` on are zero to the left of `op.col`, but not all zero in that column. */
static void clear_column(row_operation op)
{
    const int64_t skipped = op.col / 64 * 64;
    op.m = ref_columns(op.m, skipped, op.m.cols - skipped);
    op.col -= skipped;
    int64_t pivot = op.rank;
    while (!ref_get(op.m, pivot, op.col)) {
        pivot++;
    }
    if (pivot != op.rank) {
        add_multiple(ref_row(op.m, op.rank), ref_row(op.m, pivot), ref_row_bytes(op.m), 1,
                     op.products);
    }
    memcpy(op.source, ref_row(op.m, op.rank), (size_t)ref_row_bytes(op.m));
    const ref_tiling tiles = ref_cut_in_order(op.m);
    ref_visit_tiles(ref_cut(ref_columns(op.m, 0, 1), tiles.tile_rows, 8), find_factors, &op);
    ref_visit_tiles(tiles, add_multiples, &op);
}

int64_t ref_plain_reduce(ref_matrix m)
{
    /* The spare columns keep a column's entries out of each other's cache sets. */
    ref_matrix work = ref_zeros(m.field, m.rows, m.cols + (m.cols % 512 ? 0 : 64));
    work.cols = 8 * work.stride / m.field.bits;
    ref_copy(work, 0, m);
    row_operation op = {work, product_table(m.field), .source = ref_allocate(work.stride, 1),
                        .factors = ref_allocate(m.rows, 1)};
    for (;; op.rank++, op.col++) {
        op.col = next_pivot_column(ref_rows(work, op.rank, m.rows - op.rank), op.col);
        if (op.col == work.cols) {
            break;
        }
        clear_column(op);
    }
    ref_copy(m, 0, ref_columns(work, 0, m.cols));
    ref_free(work);
    free(op.factors);
    free(op.source);
    free(op.products);
    return op.rank;
}
