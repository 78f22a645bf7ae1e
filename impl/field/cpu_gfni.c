/* Products with GFNI and AVX-512, for both fields.
 *
 * GF2P8AFFINEQB multiplies each byte of a vector by the 8 × 8 bit matrix in its 64-bit lane. Over
 * GF(256) that matrix is an entry of A, and the bytes are a row of B. Over GF(2) everything is cut
 * into 8 × 8 blocks: the bytes are a block of A, the same in each lane, and the matrices are eight
 * blocks of B. Either way a step takes one 64-bit value of A and one vector of B.
 *
 * A panel of B is packed to stay in L2, and a sliver of A to stay in L1, for 4 × 4 accumulators.
 */
#include "field/cpu.h"

#include <immintrin.h>
#include <string.h>

enum {
    TILE = 4, /* values of A, and vectors of B, in a step */
    PANEL_STEPS = 256,
    PANEL_TILES = 8,
};

typedef struct {
    __m512i b[PANEL_TILES][PANEL_STEPS][TILE];
    uint64_t a[TILE][PANEL_STEPS];
} scratch_space;

/* Over GF(2), a value of A covers 8 rows and a vector of B covers 64 bits. */
ALWAYS_INLINE int value_rows(int bits)
{
    return 8 / bits;
}

ALWAYS_INLINE int tile_width(int bits)
{
    return TILE * 64 * bits;
}

/* An even number of steps, as they are taken in pairs. */
ALWAYS_INLINE int64_t steps_of(matrix a)
{
    return round_up(divide_up(a.width, 8), 2);
}

/* The rectangles that the kernel loads and stores whole: 8 rows of 32 bytes over GF(2), and one row
 * of 256 bytes over GF(256). At the edges of a matrix they go through a copy. */
enum { PATCH_VECTORS = 8 };

typedef struct {
    uint8_t *data;
    int64_t stride; /* from one 32 bytes to the next */
} patch;

static inline bool is_inside(matrix m, int64_t row, int64_t bit, int bits)
{
    return row + value_rows(bits) <= m.rows && bit + tile_width(bits) <= m.width;
}

static inline patch patch_at(matrix m, int64_t row, int64_t bit, int bits)
{
    return (patch){matrix_row(m, row) + bit / 8, bits == 1 ? m.stride : 32};
}

static patch copy_edge(uint64_t *words, matrix m, int64_t row, int64_t bit, int bits)
{
    const int across = tile_width(bits) / 64;
    for (int i = 0; i < value_rows(bits); i++) {
        for (int w = 0; w < across; w++) {
            words[i * across + w] = load_word(m, row + i, bit / 64 + w);
        }
    }
    return (patch){(uint8_t *)words, 32};
}

static void add_edge(matrix m, int64_t row, int64_t bit, const uint64_t *words, int bits)
{
    const int across = tile_width(bits) / 64;
    for (int i = 0; i < value_rows(bits) && row + i < m.rows; i++) {
        for (int w = 0; w < across && bit + 64 * w < m.width; w++) {
            put_word(m, row + i, bit / 64 + w, words[i * across + w], true);
        }
    }
}

ALWAYS_INLINE __m512i join(__m256i low, __m256i high)
{
    return _mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
}

/* Byte j of lane i goes to byte i of lane j. */
ALWAYS_INLINE __m512i transpose_bytes(__m512i bytes)
{
    const __m512i lanes =
        _mm512_set_epi64(7 * 0x0101010101010101, 6 * 0x0101010101010101, 5 * 0x0101010101010101,
                         4 * 0x0101010101010101, 3 * 0x0101010101010101, 2 * 0x0101010101010101,
                         1 * 0x0101010101010101, 0);
    const __m512i order = _mm512_add_epi8(lanes, _mm512_set1_epi64(0x3830282018100800));
    return _mm512_permutexvar_epi8(order, bytes);
}

/* Rotates by one place the five bits that number the 32 words of four vectors. Twice turns 8 rows
 * of 4 words into 4 columns of 8, and three times turns them back. */
ALWAYS_INLINE void unzip_words(__m512i v[TILE], int times)
{
    const __m512i even = _mm512_set_epi64(14, 12, 10, 8, 6, 4, 2, 0);
    const __m512i odd = _mm512_set_epi64(15, 13, 11, 9, 7, 5, 3, 1);
    UNROLL
    for (int i = 0; i < times; i++) {
        const __m512i was[TILE] = {v[0], v[1], v[2], v[3]};
        v[0] = _mm512_permutex2var_epi64(was[0], even, was[1]);
        v[1] = _mm512_permutex2var_epi64(was[2], even, was[3]);
        v[2] = _mm512_permutex2var_epi64(was[0], odd, was[1]);
        v[3] = _mm512_permutex2var_epi64(was[2], odd, was[3]);
    }
}

/* Over GF(2) the patch becomes 32 blocks with a row to a byte; `flip` is 7 to put the
 * last first. */
ALWAYS_INLINE void load_patch(__m512i to[TILE], const matrix *m, int64_t row, int64_t bit, int flip,
                              int bits)
{
    uint64_t edge[4 * PATCH_VECTORS];
    const patch p = is_inside(*m, row, bit, bits) ? patch_at(*m, row, bit, bits)
                                                  : copy_edge(edge, *m, row, bit, bits);
    __m512i loaded[TILE];
    UNROLL
    for (int i = 0; i < TILE; i++) {
        loaded[i] =
            join(_mm256_loadu_si256((const void *)(p.data + (2 * i ^ flip) * p.stride)),
                 _mm256_loadu_si256((const void *)(p.data + ((2 * i + 1) ^ flip) * p.stride)));
    }
    unzip_words(loaded, bits == 1 ? 2 : 0);
    UNROLL
    for (int i = 0; i < TILE; i++) {
        to[i] = bits == 1 ? transpose_bytes(loaded[i]) : loaded[i];
    }
}

ALWAYS_INLINE void pack_b_step(__m512i packed[TILE], matrix b, int64_t step, int64_t tile, int bits)
{
    load_patch(packed, &b, step * value_rows(bits), tile * tile_width(bits), bits == 1 ? 7 : 0,
               bits);
    /* The instruction wants a block's columns, last first; applied to unit vectors, it
     * gives them. */
    const __m512i units = _mm512_set1_epi64(0x0102040810204080);
    for (int i = 0; i < TILE && bits == 1; i++) {
        packed[i] = _mm512_gf2p8affine_epi64_epi8(units, packed[i], 0);
    }
}

ALWAYS_INLINE void pack_a_row(uint64_t *packed, const field *f, matrix a, int64_t row, int bits)
{
    if (bits == 8) {
        const int64_t present = row < a.rows ? a.width / 8 : 0;
        UNROLL
        for (int64_t step = 0; step < present; step++) {
            packed[step] = f->affine[matrix_row(a, row)[step]];
        }
        for (int64_t step = present; step < steps_of(a); step++) {
            packed[step] = 0;
        }
        return;
    }
    for (int64_t word = 0; word < matrix_words(a); word += TILE) {
        load_patch((__m512i *)packed + word, &a, row, 64 * word, 0, bits);
    }
}

ALWAYS_INLINE __m512i times(__m512i a, __m512i b, int bits)
{
    return bits == 8 ? _mm512_gf2p8affine_epi64_epi8(b, a, 0)
                     : _mm512_gf2p8affine_epi64_epi8(a, b, 0);
}

ALWAYS_INLINE void add_to_c(matrix c, int64_t row, int64_t bit, __m512i sums[TILE], int bits)
{
    if (bits == 1) {
        UNROLL
        for (int i = 0; i < TILE; i++) {
            sums[i] = transpose_bytes(sums[i]);
        }
        unzip_words(sums, 3);
    }
    if (!is_inside(c, row, bit, bits)) {
        uint64_t edge[4 * PATCH_VECTORS];
        memcpy(edge, (const __m512i[]){sums[0], sums[1], sums[2], sums[3]}, sizeof edge);
        add_edge(c, row, bit, edge, bits);
        return;
    }
    const patch p = patch_at(c, row, bit, bits);
    UNROLL
    for (int i = 0; i < PATCH_VECTORS; i++) {
        void *address = p.data + i * p.stride;
        const __m256i sum =
            i % 2 ? _mm512_extracti64x4_epi64(sums[i / 2], 1) : _mm512_castsi512_si256(sums[i / 2]);
        _mm256_storeu_si256(address, _mm256_xor_si256(_mm256_loadu_si256(address), sum));
    }
}

/* `vectors` is how many of the tile's vectors lie inside C. */
ALWAYS_INLINE void accumulate(__m512i out[TILE][TILE], const scratch_space *space, int64_t tile,
                              int64_t steps, int vectors, int bits)
{
    enum { XOR_OF_THREE = 0x96 };
    __m512i sums[TILE][TILE] = {0};
    for (int64_t step = 0; step < steps; step += 2) {
        UNROLL
        for (int i = 0; i < TILE; i++) {
            const __m512i first = _mm512_set1_epi64((long long)space->a[i][step]);
            const __m512i second = _mm512_set1_epi64((long long)space->a[i][step + 1]);
            UNROLL
            for (int j = 0; j < vectors; j++) {
                sums[i][j] = _mm512_ternarylogic_epi64(
                    sums[i][j], times(first, space->b[tile][step][j], bits),
                    times(second, space->b[tile][step + 1][j], bits), XOR_OF_THREE);
            }
        }
    }
    UNROLL
    for (int i = 0; i < TILE * TILE; i++) {
        out[i / TILE][i % TILE] = sums[i / TILE][i % TILE];
    }
}

ALWAYS_INLINE void multiply_tile(matrix c, int64_t row, int64_t tile, int64_t steps,
                                 const scratch_space *space, int bits)
{
    const int64_t bit = tile * tile_width(bits);
    __m512i sums[TILE][TILE];
    if (c.width - bit <= 64 * bits) {
        accumulate(sums, space, tile, steps, 1, bits);
    } else {
        accumulate(sums, space, tile, steps, TILE, bits);
    }
    UNROLL
    for (int i = 0; i < TILE; i++) {
        add_to_c(c, row + i * value_rows(bits), bit, sums[i], bits);
    }
}

ALWAYS_INLINE void prefetch_rows(matrix m, int64_t first, int64_t end)
{
    enum { CACHE_LINE = 64, INTO_L2 = 2 };
    for (int64_t row = first; row < smaller(end, m.rows); row++) {
        for (int64_t byte = 0; 8 * byte < m.width; byte += CACHE_LINE) {
            __builtin_prefetch(matrix_row(m, row) + byte, 0, INTO_L2);
        }
    }
}

ALWAYS_INLINE void multiply_panel(const field *f, matrix c, matrix a, matrix b,
                                  scratch_space *space, int bits)
{
    const int64_t steps = steps_of(a);
    const int64_t tiles = divide_up(c.width, tile_width(bits));
    for (int64_t step = 0; step < steps; step++) {
        for (int64_t tile = 0; tile < tiles; tile++) {
            pack_b_step(space->b[tile][step], b, step, tile, bits);
        }
    }
    const int64_t sliver = TILE * value_rows(bits);
    const int64_t share = divide_up(sliver, tiles);
    for (int64_t row = 0; row < c.rows; row += sliver) {
        for (int i = 0; i < TILE; i++) {
            pack_a_row(space->a[i], f, a, row + i * value_rows(bits), bits);
        }
        for (int64_t tile = 0; tile < tiles; tile++) {
            /* Each tile fetches its share of the rows that come next. */
            const int64_t first = row + sliver + tile * share;
            prefetch_rows(a, first, smaller(first + share, row + 2 * sliver));
            prefetch_rows(c, first, smaller(first + share, row + 2 * sliver));
            multiply_tile(c, row, tile, steps, space, bits);
        }
    }
}

static void multiply(const field *f, matrix c, matrix a, matrix b, void *scratch)
{
    const int64_t width = PANEL_TILES * tile_width(f->bits);
    const int64_t depth = 8 * PANEL_STEPS;
    for (int64_t bit = 0; bit < c.width; bit += width) {
        for (int64_t k = 0; k < a.width; k += depth) {
            const matrix c_part = matrix_columns(c, bit, width);
            const matrix a_part = matrix_columns(a, k, depth);
            const matrix b_part = matrix_block(b, k / f->bits, bit, depth / f->bits, width);
            if (f->bits == 1) {
                multiply_panel(f, c_part, a_part, b_part, scratch, 1);
            } else {
                multiply_panel(f, c_part, a_part, b_part, scratch, 8);
            }
        }
    }
}

void cpu_multiply_gfni(assay_context *context, const field *f, const product *job)
{
    cpu_multiply(context, f, job, multiply, sizeof(scratch_space));
}
