/* GF(2) or GF(256), with the tables that the kernels want. */
#pragma once

#include "core/common.h"

/* The fewest GF(2) products known to make one over GF(256). */
enum { PLANE_PRODUCTS = 24 };

/* a·b is the sum over i of parity(a & forms[i]) · parity(b & forms[i]) · weights[i].
 * Every third form is the sum of the two before it. */
typedef struct {
    uint8_t forms[PLANE_PRODUCTS];
    uint8_t weights[PLANE_PRODUCTS];
} bilinear_algorithm;

/* What a GPU kernel is given of GF(256). */
typedef struct {
    uint32_t reduction;    /* x⁸ as an element: the polynomial's low byte */
    uint32_t inverses[64]; /* a byte each */
    uint32_t top_bits[8];  /* bit j of the i-th is the top bit of x^(i + j) */
} field_summary;

typedef struct field {
    int bits; /* of an entry, 1 or 8. The rest is for 8 only. */
    field_summary summary;
    bilinear_algorithm bilinear;
    uint64_t affine[256];        /* multiplication by each element, as GF2P8AFFINEQB wants it */
    uint8_t nibbles[256][2][16]; /* its products with every low and every high nibble */
} field;

/* Multiplies each byte of a word by x. */
SHARED_INLINE uint64_t bytes_times_x(uint64_t bytes, uint32_t reduction)
{
    const uint64_t carries = bytes >> 7 & 0x0101010101010101;
    return (bytes & 0x7F7F7F7F7F7F7F7F) << 1 ^ carries * reduction;
}

/* Multiplies each byte of a word by an element, without tables. */
SHARED_INLINE uint64_t bytes_times(uint64_t bytes, unsigned factor, uint32_t reduction)
{
    uint64_t sum = 0;
    for (; factor; factor >>= 1) {
        sum ^= factor & 1 ? bytes : 0;
        bytes = bytes_times_x(bytes, reduction);
    }
    return sum;
}

SHARED_INLINE unsigned field_inverse(const field_summary *summary, unsigned element)
{
    return summary->inverses[element / 4] >> 8 * (element % 4) & 0xFF;
}

SHARED_INLINE uint8_t field_times(const field *f, unsigned a, unsigned b)
{
    return f->nibbles[a][0][b & 15] ^ f->nibbles[a][1][b >> 4];
}

/* The entry in a column of a row that is `bits` to an entry. */
SHARED_INLINE unsigned row_entry(const void *row, int64_t column, int bits)
{
    const uint8_t *bytes = (const uint8_t *)row;
    return bits == 8 ? bytes[column] : bytes[column / 8] >> column % 8 & 1U;
}
