#include "algebra.h"
#include "allocate.h"
#include "tiles.h"

#include <stdlib.h>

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

/* Adds factors[i] times `source`, which is one row, to each row i. */
static void add_multiples(ref_matrix m, ref_matrix source, const uint8_t *factors,
                          const uint8_t *products)
{
    const ref_tiling tiles = ref_cut_in_order(m);
#pragma omp parallel for schedule(static, 1) if (tiles.count > 1)
    for (int64_t i = 0; i < tiles.count; i++) {
        const ref_tile tile = ref_tile_at(tiles, i);
        const ref_matrix part = ref_window(m, tile);
        for (int64_t row = 0; row < tile.rows; row++) {
            add_multiple(ref_row(part, row), ref_columns(source, tile.col, tile.cols).data,
                         ref_row_bytes(part), factors[tile.row + row], products);
        }
    }
}

/* Makes column `col` zero but for a one in row `rank`. Row `pivot` is the first from there that has
 * an entry in it. Both are zero to its left. */
static void clear_column(ref_matrix m, int64_t rank, int64_t pivot, int64_t col,
                         const uint8_t *products)
{
    const ref_matrix rest = ref_columns(m, col / 8 * 8, m.cols - col / 8 * 8);
    if (pivot != rank) {
        ref_add(ref_rows(rest, rank, 1), ref_rows(rest, pivot, 1));
    }
    const ref_matrix source = ref_clone(ref_rows(rest, rank, 1));
    const uint8_t *over_pivot =
        products + 256 * (size_t)ref_inverse(m.field, ref_get(m, rank, col));
    uint8_t *factors = ref_allocate(m.rows, 1);
#pragma omp parallel for if (m.rows * m.stride > REF_PARALLEL_MIN)
    for (int64_t row = 0; row < m.rows; row++) {
        factors[row] = over_pivot[ref_get(m, row, col) ^ (row == rank)];
    }
    add_multiples(rest, source, factors, products);
    free(factors);
    ref_free(source);
}

int64_t ref_plain_reduce(ref_matrix m)
{
    /* The spare columns keep a column's entries out of each other's cache sets. */
    const ref_matrix work = ref_zeros(m.field, m.rows, m.cols + (m.cols % 512 ? 0 : 64));
    ref_copy(work, 0, m);
    uint8_t *products = product_table(m.field);
    int64_t rank = 0;
    for (int64_t col = 0;; rank++) {
        col = next_pivot_column(ref_rows(work, rank, m.rows - rank), col);
        if (col == work.cols) {
            break;
        }
        int64_t pivot = rank;
        while (!ref_get(work, pivot, col)) {
            pivot++;
        }
        clear_column(work, rank, pivot, col++, products);
    }
    ref_copy(m, 0, (ref_matrix){m.field, work.data, m.rows, m.cols, work.stride});
    ref_free(work);
    free(products);
    return rank;
}
