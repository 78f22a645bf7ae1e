/* GF(256) products as combinations of the rows of B, for few rows of A or a small B.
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
    /* A panel of B, which every band of C's rows meets in turn, stays in cache. */
    ROWS_PANEL_DEPTH = 32,
    ROWS_PANEL_BYTES = 4096,
    /* One that is a single vector wide can be deeper. */
    NARROW_PANEL_DEPTH = 256,
    /* A smaller B is likely in L2, where prefetches would only compete with loads. */
    MIN_UNCACHED_BYTES = 1 << 20,
};

ALWAYS_INLINE int tile_vectors(int rows)
{
    return rows * MAX_TILE_VECTORS <= TILE_SUMS ? MAX_TILE_VECTORS : rows * 2 <= TILE_SUMS ? 2 : 1;
}

/* Hardware prefetchers fall behind when many rows are read side by side. */
ALWAYS_INLINE void prefetch_ahead(const uint8_t *tile, int vectors)
{
    enum { CACHE_LINE = 64, DISTANCE = 8 * CACHE_LINE };
    UNROLL
    for (int line = 0; line < vectors * VECTOR_BYTES; line += CACHE_LINE) {
        __builtin_prefetch(tile + line + DISTANCE);
    }
}

ALWAYS_INLINE bool is_uncached(matrix b)
{
    return b.rows * b.stride >= MIN_UNCACHED_BYTES;
}

/* Adds to each row of the tile its multiple of row k of B. */
ALWAYS_INLINE void add_multiples(vector *sums, const field *f, const product *job, int64_t k,
                                 int64_t byte, const row_end *end, int rows, int vectors)
{
    if (!end && is_uncached(job->b)) {
        prefetch_ahead(matrix_row(job->b, k) + byte, vectors);
    }
    multiplicand b[MAX_TILE_VECTORS];
    UNROLL
    for (int v = 0; v < vectors; v++) {
        const uint8_t *from = matrix_row(job->b, k) + byte + v * VECTOR_BYTES;
        prepare(&b[v], f, end ? load_end(from, end, 8) : load(from));
    }
    UNROLL
    for (int i = 0; i < rows * vectors; i++) {
        sums[i] ^= times(f, matrix_row(job->a, i / vectors)[k], &b[i % vectors]);
    }
}

/* The tile begins `byte` bytes into the rows. It is their last vector if `end` is given. */
ALWAYS_INLINE void combine_tile(const field *f, const product *job, int64_t byte,
                                const row_end *end, int rows, int vectors)
{
    vector sums[TILE_SUMS];
    UNROLL
    for (int i = 0; i < rows * vectors; i++) {
        sums[i] = splat(0);
    }
    add_multiples(sums, f, job, 0, byte, end, rows, vectors);
    for (int64_t k = 1; k < job->b.rows; k++) {
        add_multiples(sums, f, job, k, byte, end, rows, vectors);
    }
    for (int i = 0; i < rows && !end && is_uncached(job->b); i++) {
        prefetch_ahead(matrix_row(job->c, i) + byte, vectors);
    }
    UNROLL
    for (int i = 0; i < rows * vectors; i++) {
        uint8_t *to = matrix_row(job->c, i / vectors) + byte + i % vectors * VECTOR_BYTES;
        if (end) {
            put_end(to, sums[i], end, job->add, 8);
        } else {
            put(to, sums[i], job->add);
        }
    }
}

/* Takes `bands` bands of C, each of `rows` rows, from row `first` on. */
ALWAYS_INLINE void combine_bands(const field *f, const product *panel, int64_t first, int64_t bands,
                                 int rows)
{
    const int vectors = tile_vectors(rows);
    const int64_t bytes = panel->c.width >> 3;
    product job = *panel;
    for (int64_t band = 0; band < bands; band++) {
        job.a.data = matrix_row(panel->a, first + band * rows);
        job.c.data = matrix_row(panel->c, first + band * rows);
        int64_t byte = 0;
        for (; byte + vectors * VECTOR_BYTES <= bytes; byte += vectors * VECTOR_BYTES) {
            combine_tile(f, &job, byte, NULL, rows, vectors);
        }
        for (; byte < bytes; byte += VECTOR_BYTES) {
            const row_end end = end_of_rows(8 * smaller(bytes - byte, VECTOR_BYTES), 8);
            combine_tile(f, &job, byte, &end, rows, 1);
        }
    }
}

/* A function for each height of band. */
typedef void band_kernel(const field *f, const product *panel, int64_t first, int64_t bands);

#define BAND_KERNEL(rows)                                                                          \
    static void combine_##rows(const field *f, const product *panel, int64_t first, int64_t bands) \
    {                                                                                              \
        combine_bands(f, panel, first, bands, rows);                                               \
    }
BAND_KERNEL(1)
BAND_KERNEL(2)
BAND_KERNEL(3)
BAND_KERNEL(4)
BAND_KERNEL(5)
BAND_KERNEL(6)
BAND_KERNEL(8)

ALWAYS_INLINE void combine_panel(const field *f, const product *panel)
{
    static band_kernel *const kernels[] = {NULL,      combine_1, combine_2, combine_3,
                                           combine_4, combine_5, combine_6};
    const bool narrow = panel->c.width <= VECTOR_BITS;
    int64_t done = narrow ? panel->c.rows / MAX_TILE_ROWS * MAX_TILE_ROWS : 0;
    if (done > 0) {
        combine_8(f, panel, 0, done / MAX_TILE_ROWS);
    }
    /* Bands of four rows, until one band can take the rest. */
    const int64_t bands = (panel->c.rows - done - 3) / 4;
    if (bands > 0) {
        combine_4(f, panel, done, bands);
        done += 4 * bands;
    }
    /* A tile that is one vector wide would load a table for every shuffle. */
    if (panel->c.rows - done > 4 && tile_vectors(6) == 1 && !narrow) {
        combine_3(f, panel, done, 1);
        done += 3;
    }
    if (done < panel->c.rows) {
        kernels[panel->c.rows - done](f, panel, done, 1);
    }
}

static void multiply_rows(const field *f, const product *job, void *scratch)
{
    (void)scratch;
    const product_size size = size_of_product(job, 8);
    const product_size panel = {
        size.m, size.n <= VECTOR_BYTES ? NARROW_PANEL_DEPTH : ROWS_PANEL_DEPTH, ROWS_PANEL_BYTES};
    if (size.k <= panel.k && (size.n <= panel.n || size.m <= 4)) {
        combine_panel(f, job);
        return;
    }
    for (int64_t n = 0; n < size.n; n += panel.n) {
        for (int64_t k = 0; k < size.k; k += panel.k) {
            const product part = product_part(job, (product_size){0, k, n}, panel, 8);
            combine_panel(f, &part);
        }
    }
}

static const product_kernel gf256_rows = {
    .run = multiply_rows,
    .block = {1, 1, VECTOR_BYTES},
    .cycles = {.a = 1, .b = PREPARE_CYCLES, .c = 4, .product = TIMES_CYCLES},
};
