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
#include "field/cpu_bytes.h"

#include <immintrin.h>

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

/* The kernel loads and stores microtiles of four vectors: 8 rows of 32 bytes over GF(2), and one
 * row of 256 bytes over GF(256). A microtile is moved in pieces of 32 bytes. */
enum { PIECES = 8, PIECE_BITS = 256 };

ALWAYS_INLINE bool is_inside(const matrix *m, int64_t row, int64_t bit, int bits)
{
    return row + value_rows(bits) <= m->rows && bit + tile_width(bits) <= m->width;
}

ALWAYS_INLINE uint8_t *piece_address(const matrix *m, int64_t row, int64_t bit, int piece, int bits)
{
    return matrix_row(*m, row) + (bit >> 3) + piece * (bits == 1 ? m->stride : PIECE_BITS / 8);
}

/* How many bits of a piece are inside the matrix. */
ALWAYS_INLINE int64_t piece_width(const matrix *m, int64_t row, int64_t bit, int piece, int bits)
{
    const int64_t left = m->width - bit - (bits == 1 ? 0 : piece * PIECE_BITS);
    return row + (bits == 1 ? piece : 0) < m->rows ? larger(0, smaller(left, PIECE_BITS)) : 0;
}

ALWAYS_INLINE __mmask32 bytes_holding(int64_t width, int bits)
{
    return (__mmask32)((UINT64_C(1) << row_bytes(width, bits)) - 1);
}

/* The bits of a piece from `width` on. */
ALWAYS_INLINE __m256i bits_past(int64_t width)
{
    const __m256i left = _mm256_set1_epi64x(width) - _mm256_set_epi64x(192, 128, 64, 0);
    return _mm256_sllv_epi64(_mm256_set1_epi64x(-1),
                             _mm256_max_epi64(left, _mm256_setzero_si256()));
}

/* Past a row's end, its last word comes as it is. Such bits of A meet rows of B that are zero, and
 * such bits of B make bits of C that are not stored. */
ALWAYS_INLINE __m256i load_piece(const matrix *m, int64_t row, int64_t bit, int piece, bool inside,
                                 int bits)
{
    const int64_t width = inside ? PIECE_BITS : piece_width(m, row, bit, piece, bits);
    if (width == 0) {
        return _mm256_setzero_si256();
    }
    const void *from = piece_address(m, row, bit, piece, bits);
    return inside ? _mm256_loadu_si256(from)
                  : _mm256_maskz_loadu_epi8(bytes_holding(width, bits), from);
}

ALWAYS_INLINE void store_piece(const matrix *m, int64_t row, int64_t bit, int piece, __m256i value,
                               bool inside, int bits)
{
    const int64_t width = inside ? PIECE_BITS : piece_width(m, row, bit, piece, bits);
    if (inside) {
        _mm256_storeu_si256((void *)piece_address(m, row, bit, piece, bits), value);
    } else if (width > 0) {
        _mm256_mask_storeu_epi8(piece_address(m, row, bit, piece, bits), bytes_holding(width, bits),
                                value);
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

ALWAYS_INLINE void load_pieces(__m512i to[TILE], const matrix *m, int64_t row, int64_t bit,
                               int flip, bool inside, int bits)
{
    UNROLL
    for (int i = 0; i < TILE; i++) {
        to[i] = join(load_piece(m, row, bit, 2 * i ^ flip, inside, bits),
                     load_piece(m, row, bit, (2 * i + 1) ^ flip, inside, bits));
    }
}

/* Over GF(2) the microtile becomes 32 blocks with a row to a byte; `flip` is 7 to put the
 * last first. */
ALWAYS_INLINE void load_microtile(__m512i to[TILE], const matrix *m, int64_t row, int64_t bit,
                                  int flip, int bits)
{
    __m512i loaded[TILE];
    if (is_inside(m, row, bit, bits)) {
        load_pieces(loaded, m, row, bit, flip, true, bits);
    } else {
        load_pieces(loaded, m, row, bit, flip, false, bits);
    }
    unzip_words(loaded, bits == 1 ? 2 : 0);
    UNROLL
    for (int i = 0; i < TILE; i++) {
        to[i] = bits == 1 ? transpose_bytes(loaded[i]) : loaded[i];
    }
}

ALWAYS_INLINE void pack_b_step(__m512i packed[TILE], matrix b, int64_t step, int64_t tile, int bits)
{
    load_microtile(packed, &b, step * value_rows(bits), tile * tile_width(bits), bits == 1 ? 7 : 0,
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
        load_microtile((__m512i *)packed + word, &a, row, 64 * word, 0, bits);
    }
}

ALWAYS_INLINE __m512i times(__m512i a, __m512i b, int bits)
{
    return bits == 8 ? _mm512_gf2p8affine_epi64_epi8(b, a, 0)
                     : _mm512_gf2p8affine_epi64_epi8(a, b, 0);
}

/* Every load comes before any store, since a masked store would stall a load that it overlaps. */
ALWAYS_INLINE void put_pieces(matrix c, int64_t row, int64_t bit, const __m512i sums[TILE],
                              bool add, bool inside, int bits)
{
    const __m256i outside = inside || bits == 8 ? _mm256_setzero_si256() : bits_past(c.width - bit);
    const __m256i kept = add ? _mm256_set1_epi64x(-1) : outside;
    __m256i pieces[PIECES];
    UNROLL
    for (int i = 0; i < PIECES; i++) {
        const __m256i sum =
            i % 2 ? _mm512_extracti64x4_epi64(sums[i / 2], 1) : _mm512_castsi512_si256(sums[i / 2]);
        const __m256i old = load_piece(&c, row, bit, i, inside, bits);
        pieces[i] = (sum & ~outside) ^ (old & kept);
    }
    UNROLL
    for (int i = 0; i < PIECES; i++) {
        store_piece(&c, row, bit, i, pieces[i], inside, bits);
    }
}

ALWAYS_INLINE void put_microtile(matrix c, int64_t row, int64_t bit, __m512i sums[TILE], bool add,
                                 int bits)
{
    if (bits == 1) {
        UNROLL
        for (int i = 0; i < TILE; i++) {
            sums[i] = transpose_bytes(sums[i]);
        }
        unzip_words(sums, 3);
    }
    if (!is_inside(&c, row, bit, bits)) {
        put_pieces(c, row, bit, sums, add, false, bits);
    } else if (add) {
        put_pieces(c, row, bit, sums, true, true, bits);
    } else {
        put_pieces(c, row, bit, sums, false, true, bits);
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
                                 const scratch_space *space, bool add, int bits)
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
        put_microtile(c, row + i * value_rows(bits), bit, sums[i], add, bits);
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

ALWAYS_INLINE void multiply_panel(const field *f, matrix c, matrix a, matrix b, bool add,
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
            multiply_tile(c, row, tile, steps, space, add, bits);
        }
    }
}

ALWAYS_INLINE void multiply(const field *f, const product *job, void *scratch, int bits)
{
    const product_size size = size_of_product(job, bits);
    const product_size panel = {size.m, PANEL_STEPS * value_rows(bits),
                                PANEL_TILES * tile_width(bits) / bits};
    for (int64_t n = 0; n < size.n; n += panel.n) {
        for (int64_t k = 0; k < size.k; k += panel.k) {
            const product part = product_part(job, (product_size){0, k, n}, panel, bits);
            multiply_panel(f, part.c, part.a, part.b, part.add, scratch, bits);
        }
    }
}

static void multiply_gf2(const field *f, const product *job, void *scratch)
{
    multiply(f, job, scratch, 1);
}

static void multiply_gf256(const field *f, const product *job, void *scratch)
{
    multiply(f, job, scratch, 8);
}

const product_kernel gf2_packed_gfni = {
    .run = multiply_gf2,
    .scratch_bytes = sizeof(scratch_space),
    .block = {8 * TILE, 16, 64 * TILE},
    .cycles = {.a = 10, .b = 60, .c = 300, .product = 10},
};

const product_kernel gf256_packed_gfni = {
    .run = multiply_gf256,
    .scratch_bytes = sizeof(scratch_space),
    .block = {TILE, 2, 64 * TILE},
    .cycles = {.a = 9, .b = 45, .c = 160, .product = 16},
};
