#include "algebra.h"
#include "allocate.h"

#include <stdlib.h>

/* to += factor·from, from byte `first` on. `products` has 256 for each factor. */
static void add_multiple(ref_matrix m, int64_t to, int64_t from, unsigned factor, int64_t first,
                         const uint8_t *products)
{
    uint8_t *restrict target = ref_row(m, to);
    const uint8_t *restrict source = ref_row(m, from);
    if (factor == 1) {
        for (int64_t i = first; i < m.stride; i++) {
            target[i] ^= source[i];
        }
    } else if (factor) {
        for (int64_t i = first; i < m.stride; i++) {
            target[i] ^= products[256 * factor + source[i]];
        }
    }
}

/* Each factor's products are sums of its products with the powers of x. */
static uint8_t *product_table(ref_field field)
{
    uint8_t *products = ref_allocate(256, 256);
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

int64_t ref_plain_reduce(ref_matrix m)
{
    /* The spare columns keep a column's entries out of each other's cache sets. */
    const ref_matrix work = ref_zeros(m.field, m.rows, m.cols + (m.cols % 512 ? 0 : 64));
    ref_copy(work, 0, m);
    uint8_t *products = product_table(m.field);
    int64_t rank = 0;
    for (int64_t col = 0; col < m.cols && rank < m.rows; col++) {
        int64_t pivot = rank;
        while (pivot < m.rows && !ref_get(work, pivot, col)) {
            pivot++;
        }
        if (pivot == m.rows) {
            continue;
        }
        const int64_t first = col * m.field.bits / 8;
        if (pivot != rank) {
            add_multiple(work, rank, pivot, 1, first, products);
        }
        const unsigned inverse = ref_inverse(m.field, ref_get(work, rank, col));
        for (int64_t i = col; i < m.cols && inverse != 1; i++) {
            ref_set(work, rank, i, products[256 * inverse + ref_get(work, rank, i)]);
        }
#pragma omp parallel for schedule(static, 16) if (m.rows * work.stride > REF_PARALLEL_MIN)
        for (int64_t row = 0; row < m.rows; row++) {
            if (row != rank) {
                add_multiple(work, row, rank, ref_get(work, row, col), first, products);
            }
        }
        rank++;
    }
    ref_copy(m, 0, (ref_matrix){m.field, work.data, m.rows, m.cols, work.stride});
    ref_free(work);
    free(products);
    return rank;
}
