/* Vectors of field entries, in the instruction set that VECTOR_BYTES names: 64 for GFNI with
 * AVX-512, 32 for AVX2, and 16 for portable C.
 *
 * Over GF(256) a vector is first prepared as a `multiplicand`, and then multiplied by any number
 * of elements. `load_first` and `store_first` touch only `count` bytes, from 1 to a whole vector.
 */
#pragma once

#include "field/cpu.h"
#include "field/cpu_bytes.h"

typedef uint64_t vector __attribute__((vector_size(VECTOR_BYTES)));
typedef int8_t signed_bytes __attribute__((vector_size(VECTOR_BYTES)));
enum { VECTOR_WORDS = VECTOR_BYTES / 8, VECTOR_BITS = 8 * VECTOR_BYTES };

ALWAYS_INLINE vector splat(uint64_t word)
{
    return word + (vector){0};
}

ALWAYS_INLINE vector load(const void *from)
{
    vector v;
    memcpy(&v, from, sizeof v);
    return v;
}

ALWAYS_INLINE void store(void *to, vector v)
{
    memcpy(to, &v, sizeof v);
}

ALWAYS_INLINE void put(uint8_t *to, vector v, bool add)
{
    store(to, add ? v ^ load(to) : v);
}

ALWAYS_INLINE vector lane_numbers(void)
{
    static const uint64_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return load(numbers);
}

#if VECTOR_BYTES == 64
#include <immintrin.h>

enum { VECTOR_REGISTERS = 32, PREPARE_CYCLES = 2, TIMES_CYCLES = 1 };

typedef struct {
    __m512i bytes;
} multiplicand;

ALWAYS_INLINE void prepare(multiplicand *to, const field *f, vector v)
{
    (void)f;
    /* GCC would otherwise load the vector again for each product. */
    __asm__("" : "+v"(v));
    to->bytes = (__m512i)v;
}

ALWAYS_INLINE vector times(const field *f, size_t element, const multiplicand *v)
{
    const __m512i bit_matrix = (__m512i)splat(f->affine[element]);
    return (vector)_mm512_gf2p8affine_epi64_epi8(v->bytes, bit_matrix, 0);
}

ALWAYS_INLINE vector load_first(const uint8_t *from, int64_t count)
{
    return (vector)_mm512_maskz_loadu_epi8(low_bits(count), from);
}

/* A bit for each byte that is not zero. */
ALWAYS_INLINE uint64_t nonzero_bytes(vector v)
{
    return _mm512_test_epi8_mask((__m512i)v, (__m512i)v);
}

/* Adds `term` to the words that have the one bit that is set in `bit`. */
ALWAYS_INLINE vector add_where_set(vector words, vector bit, vector term)
{
    const __mmask8 set = _mm512_test_epi64_mask((__m512i)words, (__m512i)bit);
    return (vector)_mm512_mask_xor_epi64((__m512i)words, set, (__m512i)words, (__m512i)term);
}

#elif VECTOR_BYTES == 32
#include <immintrin.h>

enum { VECTOR_REGISTERS = 16, PREPARE_CYCLES = 2, TIMES_CYCLES = 2 };

typedef struct {
    __m256i nibbles[2];
} multiplicand;

ALWAYS_INLINE void prepare(multiplicand *to, const field *f, vector v)
{
    (void)f;
    to->nibbles[0] = (__m256i)(v & 0x0F0F0F0F0F0F0F0F);
    to->nibbles[1] = (__m256i)(v >> 4 & 0x0F0F0F0F0F0F0F0F);
}

ALWAYS_INLINE vector shuffle(const uint8_t table[16], __m256i nibbles)
{
    const __m128i entries = _mm_loadu_si128((const void *)table);
    return (vector)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(entries), nibbles);
}

ALWAYS_INLINE vector times(const field *f, size_t element, const multiplicand *v)
{
    return shuffle(f->nibbles[element][0], v->nibbles[0]) ^
           shuffle(f->nibbles[element][1], v->nibbles[1]);
}

ALWAYS_INLINE vector load_first(const uint8_t *from, int64_t count)
{
    const vector words = splat((uint64_t)count >> 3);
    const __m256i whole = _mm256_cmpgt_epi64((__m256i)words, (__m256i)lane_numbers());
    vector v = (vector)_mm256_maskload_epi64((const void *)from, whole);
    if (count & 7) {
        v |= (vector)(lane_numbers() == words) & load_bytes(from + (count & ~7), count & 7);
    }
    return v;
}

ALWAYS_INLINE uint64_t nonzero_bytes(vector v)
{
    return ~(uint32_t)_mm256_movemask_epi8((__m256i)((signed_bytes)v == 0));
}

ALWAYS_INLINE vector add_where_set(vector words, vector bit, vector term)
{
    return words ^ (~(vector)((words & bit) == 0) & term);
}

#else

enum { VECTOR_REGISTERS = 16 };

/* The vector times every low and every high nibble. */
typedef struct {
    vector multiples[2][16];
} multiplicand;

ALWAYS_INLINE vector times_x(const field *f, vector v);
ALWAYS_INLINE void list_sums(vector *sums, int64_t stride, const vector terms[4]);

ALWAYS_INLINE void prepare(multiplicand *to, const field *f, vector v)
{
    vector powers[8] = {v};
    UNROLL
    for (int i = 1; i < 8; i++) {
        powers[i] = times_x(f, powers[i - 1]);
    }
    list_sums(to->multiples[0], 1, powers);
    list_sums(to->multiples[1], 1, powers + 4);
}

ALWAYS_INLINE vector times(const field *f, size_t element, const multiplicand *v)
{
    (void)f;
    return v->multiples[0][element & 15] ^ v->multiples[1][element >> 4];
}

ALWAYS_INLINE vector load_first(const uint8_t *from, int64_t count)
{
    return (vector){load_bytes(from, count), count > 8 ? load_bytes(from + 8, count - 8) : 0};
}

ALWAYS_INLINE uint64_t nonzero_bytes(vector v)
{
    /* Byte i keeps only bit i, and a product adds a word's bytes up in its top one. */
    const vector flags = (vector)((signed_bytes)v != 0) & 0x8040201008040201;
    return flags[0] * 0x0101010101010101 >> 56 | flags[1] * 0x0101010101010101 >> 56 << 8;
}

ALWAYS_INLINE vector add_where_set(vector words, vector bit, vector term)
{
    /* Not every CPU can compare whole words. */
    return words ^ (-(-(words & bit) >> 63) & term);
}
#endif

/* A masked store stalls loads from all the bytes that it spans, which past a short row are the next
 * rows. AVX2's are also very slow on some CPUs, and have no mask for bytes. */
ALWAYS_INLINE void store_first(uint8_t *to, vector v, int64_t count)
{
    UNROLL
    for (int w = 0; w < VECTOR_WORDS; w++) {
        if (8 * w >= count) {
            break;
        }
        store_bytes(to + 8 * w, v[w], count - 8 * w);
    }
}

/* Fills each byte with its own top bit. */
ALWAYS_INLINE vector spread_top_bits(vector v)
{
    return (vector)((signed_bytes)v < 0);
}

ALWAYS_INLINE vector times_x(const field *f, vector v)
{
    const uint64_t reduction = f->summary.reduction * UINT64_C(0x0101010101010101);
    return (v << 1 & 0xFEFEFEFEFEFEFEFE) ^ (spread_top_bits(v) & reduction);
}

/* Sum i, for i below 16, is that of the terms whose bits are set in i. */
ALWAYS_INLINE void list_sums(vector *sums, int64_t stride, const vector terms[4])
{
    const vector low[4] = {{0}, terms[0], terms[1], terms[0] ^ terms[1]};
    const vector high[4] = {{0}, terms[2], terms[3], terms[2] ^ terms[3]};
    UNROLL
    for (int i = 0; i < 16; i++) {
        sums[i * stride] = low[i % 4] ^ high[i / 4];
    }
}

/* The last vector of a matrix's rows, which may be whole. */
typedef struct {
    int64_t bytes;
    vector inside; /* the bits that belong to the matrix */
} row_end;

ALWAYS_INLINE row_end end_of_rows(int64_t width, int bits)
{
    const int64_t last = (width - 1) & (VECTOR_BITS - 1);
    const vector word = splat((uint64_t)last >> 6);
    const vector before = -((lane_numbers() - word) >> 63);
    const vector at = (vector)(lane_numbers() == word);
    return (row_end){row_bytes(last + 1, bits), before | (at & low_bits((last & 63) + 1))};
}

ALWAYS_INLINE vector load_end(const uint8_t *from, const row_end *end, int bits)
{
    const vector v = end->bytes == VECTOR_BYTES ? load(from) : load_first(from, end->bytes);
    return bits == 1 ? v & end->inside : v;
}

/* Writes or adds `v`, which is zero outside the matrix. */
ALWAYS_INLINE void put_end(uint8_t *to, vector v, const row_end *end, bool add, int bits)
{
    const vector kept = add ? splat(UINT64_MAX) : ~end->inside;
    if (end->bytes == VECTOR_BYTES) {
        store(to, add || bits == 1 ? v ^ (load(to) & kept) : v);
    } else {
        store_first(to, add || bits == 1 ? v ^ (load_first(to, end->bytes) & kept) : v, end->bytes);
    }
}
