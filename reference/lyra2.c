/* A sponge of 16 words, whose permutation is BLAKE2b's round without the message, absorbs the
 * input, fills a matrix of 12-word cells, wanders over its rows, and gives out the digest. */
#include "lyra2.h"

#include <stdlib.h>
#include <string.h>

enum { STATE_WORDS = 16, CELL_WORDS = 12, CELL_BYTES = 96, BLOCK_BYTES = 64, FULL_ROUNDS = 12 };
enum { PARAMETER_BYTES = 48 };

typedef uint64_t cell[CELL_WORDS];

typedef struct {
    ref_lyra2_shape shape;
    uint64_t s[STATE_WORDS];
    cell *matrix;
} sponge;

static uint64_t rotate_right(uint64_t word, int bits)
{
    return word >> bits | word << (64 - bits);
}

static inline void mix(uint64_t *s, int a, int b, int c, int d)
{
    s[a] += s[b];
    s[d] = rotate_right(s[d] ^ s[a], 32);
    s[c] += s[d];
    s[b] = rotate_right(s[b] ^ s[c], 24);
    s[a] += s[b];
    s[d] = rotate_right(s[d] ^ s[a], 16);
    s[c] += s[d];
    s[b] = rotate_right(s[b] ^ s[c], 63);
}

static void permute(uint64_t *s, int rounds)
{
    for (int round = 0; round < rounds; round++) {
        mix(s, 0, 4, 8, 12);
        mix(s, 1, 5, 9, 13);
        mix(s, 2, 6, 10, 14);
        mix(s, 3, 7, 11, 15);
        mix(s, 0, 5, 10, 15);
        mix(s, 1, 6, 11, 12);
        mix(s, 2, 7, 8, 13);
        mix(s, 3, 4, 9, 14);
    }
}

static uint64_t *cell_at(const sponge *h, uint64_t row, uint64_t col)
{
    return h->matrix[row * h->shape.cols + col];
}

/* to ← x ⊕ y */
static void set_xor(cell to, const cell x, const cell y)
{
    for (int j = 0; j < CELL_WORDS; j++) {
        to[j] = x[j] ^ y[j];
    }
}

/* to ← to ⊕ x, with every word of x moved up one place. */
static void xor_turned(cell to, const cell x)
{
    to[0] ^= x[CELL_WORDS - 1];
    for (int j = 1; j < CELL_WORDS; j++) {
        to[j] ^= x[j - 1];
    }
}

static void duplex_sum(uint64_t *s, const cell x, const cell y)
{
    for (int j = 0; j < CELL_WORDS; j++) {
        s[j] ^= x[j] + y[j];
    }
    permute(s, 1);
}

static uint64_t block_count(ref_lyra2_shape shape)
{
    return (shape.password_bytes + shape.salt_bytes + PARAMETER_BYTES) / BLOCK_BYTES + 1;
}

/* Version 1 steps eight blocks for each that it absorbs, and so runs on into zeros. */
static uint64_t block_stride(ref_lyra2_shape shape)
{
    return shape.version == 1 ? 8 * BLOCK_BYTES : BLOCK_BYTES;
}

uint64_t ref_lyra2_input_span(ref_lyra2_shape shape)
{
    return block_stride(shape) * (block_count(shape) - 1) + BLOCK_BYTES;
}

static uint8_t *append(uint8_t *end, const void *bytes, uint64_t count)
{
    return count ? (uint8_t *)memcpy(end, bytes, count) + count : end;
}

/* The padded input is laid out in the matrix, which has no other use yet. Like the rest of the
 * project, this takes words to be little-endian. */
static void absorb(sponge *h, const uint8_t *password, const uint8_t *salt)
{
    const ref_lyra2_shape shape = h->shape;
    const uint64_t parameters[] = {shape.digest_bytes, shape.password_bytes, shape.salt_bytes,
                                   shape.time,         shape.rows,           shape.cols};
    uint8_t *input = memset(h->matrix, 0, ref_lyra2_input_span(shape));
    uint8_t *end = append(input, password, shape.password_bytes);
    end = append(end, salt, shape.salt_bytes);
    end = append(end, parameters, sizeof parameters);
    *end = 0x80;
    input[BLOCK_BYTES * block_count(shape) - 1] ^= 0x01;

    for (uint64_t i = 0; i < block_count(shape); i++) {
        uint64_t block[BLOCK_BYTES / 8];
        memcpy(block, input + block_stride(shape) * i, sizeof block);
        for (int j = 0; j < BLOCK_BYTES / 8; j++) {
            h->s[j] ^= block[j];
        }
        permute(h->s, FULL_ROUNDS);
    }
}

/* Rows 2 to 15 get 0 1, 0 3 2 1, 0 3 6 1 4 7 2 5. */
static uint64_t partner_of(uint64_t r)
{
    const int k = 63 - __builtin_clzll(r);
    const uint64_t w = UINT64_C(1) << k;
    const uint64_t g = k == 1 ? 1 : k % 2 == 0 ? w / 2 + 1 : w / 2 - 1;
    return (r - w) * g % w;
}

/* Each new row is written backwards. */
static void fill(sponge *h)
{
    const uint64_t last = h->shape.cols - 1;
    uint64_t *s = h->s;
    for (uint64_t c = 0; c <= last; c++) {
        memcpy(cell_at(h, 0, last - c), s, sizeof(cell));
        permute(s, 1);
    }
    for (uint64_t c = 0; c <= last; c++) {
        set_xor(s, s, cell_at(h, 0, c));
        permute(s, 1);
        set_xor(cell_at(h, 1, last - c), cell_at(h, 0, c), s);
    }
    for (uint64_t r = 2; r < h->shape.rows; r++) {
        const uint64_t u = partner_of(r);
        for (uint64_t c = 0; c <= last; c++) {
            duplex_sum(s, cell_at(h, r - 1, c), cell_at(h, u, c));
            set_xor(cell_at(h, r, last - c), cell_at(h, r - 1, c), s);
            xor_turned(cell_at(h, u, c), s);
        }
    }
}

/* The sum wraps at 64 bits before it is reduced, which shows unless R is a power of two. */
static uint64_t next_row(uint64_t r, uint64_t pass, uint64_t rows)
{
    const uint64_t step = pass % 2 == 1 ? rows / 2 - 1 : UINT64_MAX;
    return (r + step) % rows;
}

/* Returns the last row that the state chose. */
static uint64_t wander(sponge *h)
{
    const uint64_t rows = h->shape.rows;
    uint64_t *s = h->s;
    uint64_t p = rows - 1;
    uint64_t r = 0;
    uint64_t u = 0;
    uint64_t selector = 0;
    for (uint64_t pass = 1; pass <= h->shape.time; pass++) {
        do {
            if (h->shape.version == 3) {
                selector = s[selector % STATE_WORDS];
            }
            u = s[selector % STATE_WORDS] % rows;
            for (uint64_t c = 0; c < h->shape.cols; c++) {
                duplex_sum(s, cell_at(h, p, c), cell_at(h, u, c));
                set_xor(cell_at(h, r, c), cell_at(h, r, c), s);
                xor_turned(cell_at(h, u, c), s);
            }
            p = r;
            r = next_row(r, pass, rows);
        } while (r != 0);
    }
    return u;
}

static void finish(sponge *h, uint64_t u, uint8_t *digest)
{
    set_xor(h->s, h->s, cell_at(h, u, 0));
    for (uint64_t left = h->shape.digest_bytes; left > 0;) {
        const uint64_t count = left < CELL_BYTES ? left : CELL_BYTES;
        permute(h->s, FULL_ROUNDS);
        digest = append(digest, h->s, count);
        left -= count;
    }
}

bool ref_lyra2(uint8_t *digest, const uint8_t *password, const uint8_t *salt, ref_lyra2_shape shape)
{
    sponge h = {shape,
                {[8] = 0x6a09e667f3bcc908,
                 0xbb67ae8584caa73b,
                 0x3c6ef372fe94f82b,
                 0xa54ff53a5f1d36f1,
                 0x510e527fade682d1,
                 0x9b05688c2b3e6c1f,
                 0x1f83d9abfb41bd6b,
                 0x5be0cd19137e2179},
                reallocarray(NULL, shape.rows * shape.cols, sizeof(cell))};
    if (!h.matrix) {
        return false;
    }
    absorb(&h, password, salt);
    fill(&h);
    finish(&h, wander(&h), digest);
    free(h.matrix);
    return true;
}

/* An odd pass steps by ⌊R/2⌋ - 1 until it is back at row 0, and an even one counts down to it. */
double ref_lyra2_rounds(ref_lyra2_shape shape)
{
    uint64_t divisor = shape.rows;
    for (uint64_t other = next_row(0, 1, shape.rows); other != 0;) {
        const uint64_t rest = divisor % other;
        divisor = other;
        other = rest;
    }
    const uint64_t odd_visits = (shape.time + 1) / 2 * (shape.rows / divisor);
    const uint64_t even_visits = shape.time / 2 * (next_row(0, 2, shape.rows) + 1);
    const uint64_t emissions = (shape.digest_bytes + CELL_BYTES - 1) / CELL_BYTES;
    return (double)(shape.rows + odd_visits + even_visits) * (double)shape.cols +
           (double)(block_count(shape) + emissions) * FULL_ROUNDS;
}
