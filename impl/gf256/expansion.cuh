/* GF(256) entries as 8 × 8 matrices over GF(2), for the tensor cores. */
#pragma once

#include "field/field.h"

/* Takes four entries that follow each other down a column of B. Word b of the result goes against
 * the matching four entries of a row of A, and the parity of their AND is bit b of the dot product.
 */
static __device__ __forceinline__ void expand_entries(uint32_t (&words)[8], uint32_t entries,
                                                      const field_summary &f)
{
#pragma unroll
    for (int power = 0; power < 8; power++) {
        const uint32_t mask = (entries >> power & 0x01010101) * 0xFF;
#pragma unroll
        for (int bit = 0; bit < 8; bit++) {
            words[bit] = (power ? words[bit] : 0) ^ (mask & f.expansions[power][bit]);
        }
    }
}
