/* GF(256) product by AVX2 shuffles.
 *
 * An entry of A times a vector of B is two look-ups of 16 entries, one for each nibble. A panel of
 * B is split into nibbles once, and four rows of C take two vectors each in registers.
 */
#define VECTOR_BYTES 32
#include "field/cpu_vector.h"

enum { TILE_ROWS = 4, TILE_VECTORS = 2, PANEL_DEPTH = 256, PANEL_TILES = 8 };
enum { TILE_BYTES = TILE_VECTORS * VECTOR_BYTES };

typedef multiplicand packed_row[TILE_VECTORS];

typedef struct {
    packed_row b[PANEL_TILES][PANEL_DEPTH];
} scratch_space;

/* The vector that begins at `byte` of a row, with zeros past the row's end. */
ALWAYS_INLINE vector load_at(matrix m, int64_t row, int64_t byte)
{
    const int64_t left = m.width / 8 - byte;
    if (left <= 0) {
        return splat(0);
    }
    const uint8_t *from = matrix_row(m, row) + byte;
    return left >= VECTOR_BYTES ? load(from) : load_first(from, left);
}

ALWAYS_INLINE void put_at(matrix m, int64_t row, int64_t byte, vector v, bool add)
{
    const int64_t left = row < m.rows ? m.width / 8 - byte : 0;
    if (left >= VECTOR_BYTES) {
        put(matrix_row(m, row) + byte, v, add);
    } else if (left > 0) {
        store_first(matrix_row(m, row) + byte, add ? v ^ load_at(m, row, byte) : v, left);
    }
}

ALWAYS_INLINE void multiply_tile(const field *f, const product *job, int64_t row, int64_t tile,
                                 const scratch_space *space)
{
    const uint8_t *a[TILE_ROWS];
    for (int i = 0; i < TILE_ROWS; i++) {
        a[i] = matrix_row(job->a, smaller(row + i, job->a.rows - 1));
    }
    vector sums[TILE_ROWS * TILE_VECTORS] = {0};
    for (int64_t k = 0; k < job->b.rows; k++) {
        UNROLL
        for (int i = 0; i < TILE_ROWS * TILE_VECTORS; i++) {
            sums[i] ^= times(f, a[i / TILE_VECTORS][k], &space->b[tile][k][i % TILE_VECTORS]);
        }
    }
    UNROLL
    for (int i = 0; i < TILE_ROWS * TILE_VECTORS; i++) {
        put_at(job->c, row + i / TILE_VECTORS, tile * TILE_BYTES + i % TILE_VECTORS * VECTOR_BYTES,
               sums[i], job->add);
    }
}

static void multiply_panel(const field *f, product job, scratch_space *space)
{
    const int64_t tiles = divide_up(job.c.width, 8 * TILE_BYTES);
    for (int64_t k = 0; k < job.b.rows; k++) {
        for (int64_t v = 0; v < tiles * TILE_VECTORS; v++) {
            prepare(&space->b[v / TILE_VECTORS][k][v % TILE_VECTORS], f,
                    load_at(job.b, k, v * VECTOR_BYTES));
        }
    }
    for (int64_t row = 0; row < job.c.rows; row += TILE_ROWS) {
        for (int64_t tile = 0; tile < tiles; tile++) {
            multiply_tile(f, &job, row, tile, space);
        }
    }
}

static void multiply(const field *f, const product *job, void *scratch)
{
    const product_size size = size_of_product(job, 8);
    const product_size panel = {size.m, PANEL_DEPTH, PANEL_TILES * TILE_BYTES};
    for (int64_t n = 0; n < size.n; n += panel.n) {
        for (int64_t k = 0; k < size.k; k += panel.k) {
            multiply_panel(f, product_part(job, (product_size){0, k, n}, panel, 8), scratch);
        }
    }
}

const product_kernel gf256_packed_avx2 = {
    .run = multiply,
    .scratch_bytes = sizeof(scratch_space),
    .block = {TILE_ROWS, 1, TILE_BYTES},
    .cycles = {.a = 6, .b = 16, .c = 50, .product = 12},
};
