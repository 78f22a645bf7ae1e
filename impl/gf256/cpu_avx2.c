/* GF(256) product by AVX2 shuffles.
 *
 * An entry of A times a vector of B is two look-ups of 16 entries, one for each nibble. A panel of
 * B is split into nibbles once, and four rows of C take two vectors each in registers.
 */
#include "field/cpu.h"

#include <immintrin.h>

enum { TILE_ROWS = 4, TILE_VECTORS = 2, TILE_WORDS = 8, PANEL_DEPTH = 256, PANEL_TILES = 8 };

typedef struct {
    __m256i low[TILE_VECTORS], high[TILE_VECTORS];
} nibbles;

typedef struct {
    nibbles b[PANEL_TILES][PANEL_DEPTH];
} scratch_space;

static nibbles split_nibbles(matrix b, int64_t row, int64_t tile)
{
    uint64_t words[TILE_WORDS];
    for (int w = 0; w < TILE_WORDS; w++) {
        words[w] = load_word(b, row, tile * TILE_WORDS + w);
    }
    const __m256i mask = _mm256_set1_epi8(0x0F);
    nibbles split;
    for (int v = 0; v < TILE_VECTORS; v++) {
        const __m256i bytes = _mm256_loadu_si256((const __m256i *)words + v);
        split.low[v] = _mm256_and_si256(bytes, mask);
        split.high[v] = _mm256_and_si256(_mm256_srli_epi64(bytes, 4), mask);
    }
    return split;
}

ALWAYS_INLINE __m256i load_table(const uint8_t *table)
{
    return _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)table));
}

static void multiply_tile(const field *f, matrix c, matrix a, const nibbles *b)
{
    const uint8_t *rows[TILE_ROWS];
    for (int i = 0; i < TILE_ROWS; i++) {
        rows[i] = matrix_row(a, smaller(i, a.rows - 1));
    }
    __m256i sums[TILE_ROWS][TILE_VECTORS] = {0};
    for (int64_t k = 0; k < a.width / 8; k++) {
        UNROLL
        for (int i = 0; i < TILE_ROWS; i++) {
            const __m256i low = load_table(f->nibbles[rows[i][k]][0]);
            const __m256i high = load_table(f->nibbles[rows[i][k]][1]);
            UNROLL
            for (int v = 0; v < TILE_VECTORS; v++) {
                sums[i][v] ^= _mm256_shuffle_epi8(low, b[k].low[v]);
                sums[i][v] ^= _mm256_shuffle_epi8(high, b[k].high[v]);
            }
        }
    }
    uint64_t words[TILE_ROWS][TILE_WORDS];
    UNROLL
    for (int i = 0; i < TILE_ROWS * TILE_VECTORS; i++) {
        _mm256_storeu_si256((__m256i *)words + i, sums[i / TILE_VECTORS][i % TILE_VECTORS]);
    }
    for (int i = 0; i < TILE_ROWS * TILE_WORDS; i++) {
        put_word(c, i / TILE_WORDS, i % TILE_WORDS, words[i / TILE_WORDS][i % TILE_WORDS], true);
    }
}

static void multiply_panel(const field *f, matrix c, matrix a, matrix b, scratch_space *space)
{
    const int64_t width = 64 * TILE_WORDS;
    const int64_t tiles = divide_up(c.width, width);
    for (int64_t k = 0; k < b.rows; k++) {
        for (int64_t tile = 0; tile < tiles; tile++) {
            space->b[tile][k] = split_nibbles(b, k, tile);
        }
    }
    for (int64_t row = 0; row < c.rows; row += TILE_ROWS) {
        for (int64_t tile = 0; tile < tiles; tile++) {
            multiply_tile(f, matrix_block(c, row, tile * width, TILE_ROWS, width),
                          matrix_rows(a, row, TILE_ROWS), space->b[tile]);
        }
    }
}

static void multiply(const field *f, matrix c, matrix a, matrix b, void *scratch)
{
    const int64_t width = 64 * TILE_WORDS * PANEL_TILES;
    for (int64_t bit = 0; bit < c.width; bit += width) {
        for (int64_t k = 0; k < b.rows; k += PANEL_DEPTH) {
            multiply_panel(f, matrix_columns(c, bit, width),
                           matrix_columns(a, 8 * k, 8 * PANEL_DEPTH),
                           matrix_block(b, k, bit, PANEL_DEPTH, width), scratch);
        }
    }
}

void gf256_multiply_avx2(assay_context *context, const field *f, const product *job)
{
    cpu_multiply(context, f, job, multiply, sizeof(scratch_space));
}
