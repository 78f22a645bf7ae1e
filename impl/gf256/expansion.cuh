/* GF(256) entries as 8 × 8 matrices over GF(2), for the tensor cores. */
#pragma once

#include "field/cuda_bits.cuh"
#include "field/field.h"

/* Takes four entries that follow each other down a column of B. Word b of the result goes against
 * the matching four entries of a row of A, and the parity of their AND is bit b of the dot product.
 *
 * For an entry e, bit j of that byte is bit b of e·x^j. One more factor of x moves bit b - 1 up to
 * b, and adds bit 7 where the polynomial has a one. So each word follows from the one before it and
 * the last.
 */
static __device__ __forceinline__ void expand_entries(uint32_t (&words)[8], uint32_t entries,
                                                      const field_summary &f)
{
    constexpr uint32_t LOW_BITS = 0x01010101;
    words[7] = 0;
#pragma unroll
    for (int power = 0; power < 8; power++) {
        words[7] ^= (entries >> power & LOW_BITS) * f.top_bits[power];
    }
#pragma unroll
    for (int bit = 0; bit < 7; bit++) {
        const uint32_t before = (bit ? words[bit - 1] : 0) ^ (words[7] & -(f.reduction >> bit & 1));
        words[bit] = select_bits(LOW_BITS, entries >> bit, 2 * before);
    }
}
