/* A tile with many rows repays a table of the 256 sums that each of its bytes can stand for. One
 * with few is taken a row at a time. Addition is exact, so the tiles may finish in any order. */
#include "apply.h"

#include "tiles.h"

#include <string.h>

enum {
    TILE_ROWS = 1024,     /* four times a table's length, so building it is the smaller cost */
    TILE_COLS = 4096,     /* their words of the vectors stay in L1 */
    TABLE_BYTES = 16,     /* the tables of this many bytes of each row stay in L1 */
    FEWEST_BIT_ROWS = 24, /* over GF(2), fewer rows do not repay a table */
};

/* Each of the 8 entries times x, over GF(256). */
static uint64_t times_x(ref_field field, uint64_t entries)
{
    const uint64_t top_bits = entries & 0x8080808080808080;
    return (entries ^ top_bits) << 1 ^ (top_bits >> 7) * (field.polynomial & 0xFF);
}

/* What each value of byte `byte` of a row adds to that row's sum. */
static void fill_table(uint64_t *table, ref_matrix m, const uint64_t *vectors, int64_t byte)
{
    uint64_t term = 0;
    table[0] = 0;
    for (int bit = 0; bit < 8; bit++) {
        if (m.field.bits == 8) {
            term = bit ? times_x(m.field, term) : vectors[byte];
        } else {
            term = 8 * byte + bit < m.cols ? vectors[8 * byte + bit] : 0;
        }
        for (int lower = 0; lower < 1 << bit; lower++) {
            table[(1 << bit) + lower] = table[lower] ^ term;
        }
    }
}

static void add_by_tables(uint64_t *sums, ref_matrix m, const uint64_t *vectors)
{
    uint64_t tables[TABLE_BYTES][256];
    for (int64_t first = 0; first < ref_row_bytes(m); first += TABLE_BYTES) {
        const int64_t bytes = ref_min(TABLE_BYTES, ref_row_bytes(m) - first);
        for (int64_t byte = 0; byte < bytes; byte++) {
            fill_table(tables[byte], m, vectors, first + byte);
        }
        for (int64_t row = 0; row < m.rows; row++) {
            uint64_t sum = sums[row];
            for (int64_t byte = 0; byte < bytes; byte++) {
                sum ^= tables[byte][ref_row(m, row)[first + byte]];
            }
            sums[row] = sum;
        }
    }
}

static uint64_t row_of_bits(ref_matrix m, int64_t row, const uint64_t *vectors)
{
    uint64_t sum = 0;
    for (int64_t col = 0; col < m.cols; col++) {
        sum ^= vectors[col] & -(uint64_t)(ref_row(m, row)[col >> 3] >> (col & 7) & 1);
    }
    return sum;
}

/* The words that meet the same value are added first. Horner's rule then takes the values' bits
 * from the top: the buckets that have the bit join the sum, and fold onto those that lack it. */
static uint64_t row_of_bytes(ref_matrix m, int64_t row, const uint64_t *vectors)
{
    uint64_t buckets[256] = {0};
    for (int64_t col = 0; col < m.cols; col++) {
        buckets[ref_row(m, row)[col]] ^= vectors[col];
    }
    uint64_t sum = 0;
    for (int bit = 128; bit > 0; bit /= 2) {
        sum = times_x(m.field, sum);
        for (int lower = 0; lower < bit; lower++) {
            sum ^= buckets[bit + lower];
            buckets[lower] ^= buckets[bit + lower];
        }
    }
    return sum;
}

typedef struct {
    uint64_t *sums;
    ref_matrix m;
    const uint64_t *vectors;
} operands;

static void add_tile(ref_tile tile, void *shared)
{
    const operands *whole = shared;
    const ref_matrix m = ref_window(whole->m, tile);
    const uint64_t *vectors = whole->vectors + tile.col;
    uint64_t own[TILE_ROWS];
    /* Over GF(256), a row's buckets cost about as much as a column's table. */
    if (m.rows < (m.field.bits == 8 ? m.cols : FEWEST_BIT_ROWS)) {
        for (int64_t row = 0; row < m.rows; row++) {
            own[row] = (m.field.bits == 8 ? row_of_bytes : row_of_bits)(m, row, vectors);
        }
    } else {
        memset(own, 0, (size_t)m.rows * sizeof *own);
        add_by_tables(own, m, vectors);
    }
    for (int64_t row = 0; row < m.rows; row++) {
#pragma omp atomic
        whole->sums[tile.row + row] ^= own[row];
    }
}

void ref_apply(uint64_t *sums, ref_matrix m, const uint64_t *vectors)
{
    ref_visit_tiles(ref_cut(m, TILE_ROWS, TILE_COLS), add_tile, &(operands){sums, m, vectors});
}
