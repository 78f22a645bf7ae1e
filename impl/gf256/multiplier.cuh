/* Four GF(256) entries times one factor, by byte permutes.
 *
 * PRMT looks up four bytes at once in a table of eight. Cut into 3, 3 and 2 bits, the entries need
 * three such tables of the factor's products.
 */
#pragma once

#include "field/cuda_bits.cuh"
#include "field/field.h"

struct multiplier {
    uint4 low_and_middle;
    uint32_t high;
};

/* Every factor's multiplier, for shared memory. */
struct multiplier_table {
    uint4 low_and_middle[256];
    uint32_t high[256];
    uint8_t inverses[256];
};

/* Four entries, cut up for the look-ups. */
struct selectors {
    uint32_t low, middle, high;
};

static __device__ __forceinline__ selectors selectors_of(uint32_t entries)
{
    /* Folding a word onto its low half swaps the middle entries, so they are swapped first. */
    const uint32_t swapped = permute_bytes(entries, 0, 0x3120);
    const auto fold = [](uint32_t fields) { return fields + (fields >> 12); };
    return {fold(swapped & 0x07070707), fold(swapped >> 3 & 0x07070707),
            fold(swapped >> 6 & 0x03030303)};
}

static __device__ __forceinline__ multiplier multiplier_of(const multiplier_table &table,
                                                           unsigned factor)
{
    return {table.low_and_middle[factor], table.high[factor]};
}

static __device__ __forceinline__ uint32_t times(multiplier m, selectors s)
{
    const uint4 t = m.low_and_middle;
    return permute_bytes(t.x, t.y, s.low) ^ permute_bytes(t.z, t.w, s.middle) ^
           permute_bytes(m.high, 0, s.high);
}

static __device__ __forceinline__ multiplier make_multiplier(unsigned factor, uint32_t reduction)
{
    uint32_t powers[8] = {factor};
#pragma unroll
    for (int i = 1; i < 8; i++) {
        powers[i] = (powers[i - 1] << 1 & 0xFF) ^ (powers[i - 1] >> 7) * reduction;
    }
    const auto first_four = [&](int i) {
        return powers[i] * 0x01000100 ^ powers[i + 1] * 0x01010000;
    };
    return {{first_four(0), first_four(0) ^ powers[2] * 0x01010101, first_four(3),
             first_four(3) ^ powers[5] * 0x01010101},
            first_four(6)};
}

/* All threads of a block take part, and must synchronise before they use the table. */
static __device__ __forceinline__ void fill_table(multiplier_table &table, const field_summary &f)
{
    for (unsigned factor = threadIdx.x; factor < 256; factor += blockDim.x) {
        const multiplier m = make_multiplier(factor, f.reduction);
        table.low_and_middle[factor] = m.low_and_middle;
        table.high[factor] = m.high;
        table.inverses[factor] = field_inverse(&f, factor);
    }
}
