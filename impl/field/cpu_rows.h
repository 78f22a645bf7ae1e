/* Products as combinations of the rows of B, for few rows of A or a small B.
 *
 * A tile of C stays in registers while each row of B is read once, where it lies, and added to
 * every row of the tile times an entry of A. Nothing is packed, so an erasure code's product is one
 * pass over its data.
 */
#pragma once

#include "field/cpu_vector.h"

enum {
    /* Half of the registers hold sums. */
    TILE_SUMS = VECTOR_REGISTERS / 2,
    MAX_TILE_ROWS = 8,
    MAX_TILE_VECTORS = 4,
    /* Rows of B that are read side by side. Hardware prefetchers follow no more streams. */
    MAX_STREAMS = 32,
    PREFETCH_BYTES = 512,
    /* A panel of B, which every row of A meets in turn, stays in cache. */
    ROWS_PANEL_BYTES = 16 << 10,
    ROWS_PANEL_WIDTH = 4096, /* in bytes */
};

ALWAYS_INLINE int tile_vectors(int rows)
{
    return rows * MAX_TILE_VECTORS <= TILE_SUMS ? MAX_TILE_VECTORS : rows * 2 <= TILE_SUMS ? 2 : 1;
}

/* Adds to each row of the tile its multiple of row k of B. */
ALWAYS_INLINE void add_multiples(vector sums[][MAX_TILE_VECTORS], const field *f, matrix a,
                                 int64_t k, const vector *b, int rows, int vectors, int bits)
{
    multiplicand prepared[MAX_TILE_VECTORS];
    if (bits == 8) {
        UNROLL
        for (int v = 0; v < vectors; v++) {
            prepare(&prepared[v], f, b[v]);
        }
    }
    UNROLL
    for (int i = 0; i < rows; i++) {
        const uint8_t *row = matrix_row(a, i);
        const uint64_t entry =
            bits == 8 ? row[k] : load_exactly(row + (k >> 6) * 8, 8) >> (k & 63) & 1;
        UNROLL
        for (int v = 0; v < vectors; v++) {
            sums[i][v] ^= bits == 8 ? times(f, entry, &prepared[v]) : b[v] & -entry;
        }
    }
}

/* The tile begins `byte` bytes into the rows. It is their last vector if `end` is given. */
ALWAYS_INLINE void combine_tile(const field *f, product job, int64_t byte, const row_end *end,
                                int rows, int vectors, int bits)
{
    vector sums[MAX_TILE_ROWS][MAX_TILE_VECTORS];
    UNROLL
    for (int i = 0; i < rows * vectors; i++) {
        sums[i / vectors][i % vectors] = splat(0);
    }
    for (int64_t k = 0; k < job.b.rows; k++) {
        const uint8_t *from = matrix_row(job.b, k) + byte;
        vector b[MAX_TILE_VECTORS];
        UNROLL
        for (int v = 0; v < vectors; v++) {
            b[v] = end ? load_end(from, end, bits) : load(from + v * VECTOR_BYTES);
            if (!end && v * VECTOR_BYTES % 64 == 0) {
                __builtin_prefetch(from + v * VECTOR_BYTES + PREFETCH_BYTES);
            }
        }
        add_multiples(sums, f, job.a, k, b, rows, vectors, bits);
    }
    UNROLL
    for (int i = 0; i < rows * vectors; i++) {
        uint8_t *to = matrix_row(job.c, i / vectors) + byte + i % vectors * VECTOR_BYTES;
        const vector sum = sums[i / vectors][i % vectors];
        if (end) {
            put_end(to, sum, end, job.add, bits);
        } else {
            store(to, job.add ? sum ^ load(to) : sum);
            if (i % vectors * VECTOR_BYTES % 64 == 0) {
                __builtin_prefetch(to + PREFETCH_BYTES, 1);
            }
        }
    }
}

/* Takes C's rows `rows` at a time. */
ALWAYS_INLINE void combine_bands(const field *f, product job, int rows, int bits)
{
    const int vectors = tile_vectors(rows);
    const row_end whole = end_of_rows(VECTOR_BITS, bits);
    const row_end last = end_of_rows(job.c.width, bits);
    for (int64_t row = 0; row + rows <= job.c.rows; row += rows) {
        int64_t byte = 0;
        for (; 8 * byte + vectors * VECTOR_BITS <= job.c.width; byte += vectors * VECTOR_BYTES) {
            combine_tile(f, job, byte, NULL, rows, vectors, bits);
        }
        for (; 8 * byte < job.c.width; byte += VECTOR_BYTES) {
            const row_end end = 8 * byte + VECTOR_BITS < job.c.width ? whole : last;
            combine_tile(f, job, byte, &end, rows, 1, bits);
        }
        job.a.data += rows * job.a.stride;
        job.c.data += rows * job.c.stride;
    }
}

/* Compiles the loops for each height of tile. */
ALWAYS_INLINE void combine_bands_of(const field *f, product job, int64_t rows, int bits)
{
    /* clang-format off */
    switch (rows) {
    case 1:  combine_bands(f, job, 1, bits); break;
    case 2:  combine_bands(f, job, 2, bits); break;
    case 3:  combine_bands(f, job, 3, bits); break;
    case 4:  combine_bands(f, job, 4, bits); break;
    case 5:  combine_bands(f, job, 5, bits); break;
    case 6:  combine_bands(f, job, 6, bits); break;
    default: combine_bands(f, job, MAX_TILE_ROWS, bits);
    }
    /* clang-format on */
}

/* Five or six rows are one band only if that leaves a tile two vectors wide. */
static int64_t band_rows(int64_t rows)
{
    return rows <= 4 || (rows <= 6 && tile_vectors(6) > 1) ? rows : rows <= 6 ? 3 : 4;
}

static void combine_panel(const field *f, product job)
{
    while (job.c.rows > 0) {
        const bool narrow = job.c.width <= VECTOR_BITS && job.c.rows >= MAX_TILE_ROWS;
        const int64_t rows = narrow ? MAX_TILE_ROWS : band_rows(job.c.rows);
        if (f->bits == 1) {
            combine_bands_of(f, job, rows, 1);
        } else {
            combine_bands_of(f, job, rows, 8);
        }
        const int64_t done = job.c.rows / rows * rows;
        job.a = matrix_rows(job.a, done, rows);
        job.c = matrix_rows(job.c, done, rows);
    }
}

static void multiply_rows(const field *f, const product *job, void *scratch)
{
    (void)scratch;
    const int bits = f->bits;
    const product_size size = size_of_product(job, bits);
    const int64_t fitting =
        ROWS_PANEL_BYTES / round_up(row_bytes(job->c.width, bits), VECTOR_BYTES);
    const product_size panel = {size.m, larger(fitting & ~63, bits == 1 ? 64 : MAX_STREAMS),
                                bits == 1 ? 8 * ROWS_PANEL_WIDTH : ROWS_PANEL_WIDTH};
    for (int64_t n = 0; n < size.n; n += panel.n) {
        for (int64_t k = 0; k < size.k; k += panel.k) {
            combine_panel(f, product_part(job, (product_size){0, k, n}, panel, bits));
        }
    }
}

static const product_kernel gf2_rows = {
    .run = multiply_rows,
    .block = {1, 1, VECTOR_BITS},
    .cycles = {.a = 1, .b = 0.5, .c = 1.5, .product = 0.6},
};

static const product_kernel gf256_rows = {
    .run = multiply_rows,
    .block = {1, 1, VECTOR_BYTES},
    .cycles = {.a = 0.3,
               .b = PREPARE_CYCLES,
               .c = 1.5,
               .product = TIMES_CYCLES + PREPARE_CYCLES / 4},
};
