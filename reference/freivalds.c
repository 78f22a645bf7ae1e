#include "algebra.h"
#include "allocate.h"

#include <stdlib.h>

/* A thread's tables cover one cache line of each row, and serve this many rows. */
enum { TABLE_BYTES = 64, BAND_ROWS = 1024 };

/* What bit `bit` of a row adds to that row's product with the vectors. */
static uint64_t contribution(ref_matrix m, const uint64_t *vectors, int64_t bit)
{
    const int64_t col = bit / m.field.bits;
    if (col >= m.cols || m.field.bits == 1) {
        return col < m.cols ? vectors[col] : 0;
    }
    uint64_t sum = 0;
    for (int shift = 0; shift < 64; shift += 8) {
        sum |= (uint64_t)ref_times(m.field, vectors[col] >> shift & 0xFF, 1U << bit % 8) << shift;
    }
    return sum;
}

static void add_band(uint64_t *sums, ref_matrix band, const uint64_t *vectors)
{
    uint64_t tables[TABLE_BYTES][256];
    for (int64_t first = 0; first < ref_row_bytes(band); first += TABLE_BYTES) {
        const int64_t left = ref_row_bytes(band) - first;
        const int64_t bytes = left < TABLE_BYTES ? left : TABLE_BYTES;
        for (int64_t byte = 0; byte < bytes; byte++) {
            tables[byte][0] = 0;
            for (int bit = 0; bit < 8; bit++) {
                const uint64_t term = contribution(band, vectors, 8 * (first + byte) + bit);
                for (int lower = 0; lower < 1 << bit; lower++) {
                    tables[byte][(1 << bit) + lower] = tables[byte][lower] ^ term;
                }
            }
        }
        for (int64_t row = 0; row < band.rows; row++) {
            uint64_t sum = sums[row];
            for (int64_t byte = 0; byte < bytes; byte++) {
                sum ^= tables[byte][ref_row(band, row)[first + byte]];
            }
            sums[row] = sum;
        }
    }
}

/* sums += m·vectors */
static uint64_t *add_product(uint64_t *sums, ref_matrix m, const uint64_t *vectors)
{
#pragma omp parallel for if (m.rows > BAND_ROWS)
    for (int64_t first = 0; first < m.rows; first += BAND_ROWS) {
        const int64_t left = m.rows - first;
        add_band(sums + first, ref_rows(m, first, left < BAND_ROWS ? left : BAND_ROWS), vectors);
    }
    return sums;
}

static uint64_t *product(ref_matrix m, const uint64_t *vectors)
{
    return add_product(ref_allocate(m.rows, sizeof(uint64_t)), m, vectors);
}

uint64_t *ref_fingerprint(ref_product truth, const uint64_t *probe)
{
    uint64_t *inner = product(truth.b, probe);
    uint64_t *fingerprint = product(truth.a, inner);
    free(inner);
    return truth.c.data ? add_product(fingerprint, truth.c, probe) : fingerprint;
}

static unsigned true_entry(ref_product truth, int64_t row, int64_t col)
{
    unsigned sum = truth.c.data ? ref_get(truth.c, row, col) : 0;
    for (int64_t k = 0; k < truth.a.cols; k++) {
        sum ^= ref_times(truth.a.field, ref_get(truth.a, row, k), ref_get(truth.b, k, col));
    }
    return sum;
}

static void find_wrong_entry(ref_difference *difference, ref_product truth, ref_matrix found)
{
    int64_t first = found.cols - 1;
#pragma omp parallel for reduction(min : first)
    for (int64_t col = 0; col < found.cols; col++) {
        if (col < first &&
            true_entry(truth, difference->row, col) != ref_get(found, difference->row, col)) {
            first = col;
        }
    }
    difference->col = first;
    difference->expected = true_entry(truth, difference->row, first);
    difference->found = ref_get(found, difference->row, first);
}

ref_difference ref_freivalds(ref_product truth, const uint64_t *probe, const uint64_t *fingerprint,
                             ref_matrix found)
{
    ref_difference difference = {0};
    uint64_t *claimed = product(found, probe);
    for (int64_t row = found.rows - 1; row >= 0; row--) {
        if (claimed[row] != fingerprint[row]) {
            difference.count++;
            difference.row = row;
        }
    }
    free(claimed);
    if (difference.count) {
        find_wrong_entry(&difference, truth, found);
    }
    return difference;
}
