/* The sponge with its whole state in one thread's registers.
 *
 * A round is 176 instructions, of which 144 need the integer pipe: it takes 16 lanes a cycle, and
 * is what bounds every kernel here. The upper halves of the additions go to the multiplier's pipe.
 */
#pragma once

#include "core/launch.cuh"
#include "lyra2/methods.h"

#define DEVICE static __device__ __forceinline__

/* To the right. By 32 bits it is only a change of names. */
template <int BITS>
DEVICE uint64_t rotate(uint64_t word)
{
    const uint32_t low = BITS < 32 ? word : word >> 32;
    const uint32_t high = BITS < 32 ? word >> 32 : word;
    if constexpr (BITS == 32) {
        return uint64_t(high) << 32 | low;
    } else {
        return uint64_t(__funnelshift_r(high, low, BITS % 32)) << 32 |
               __funnelshift_r(low, high, BITS % 32);
    }
}

DEVICE void mix(uint64_t &a, uint64_t &b, uint64_t &c, uint64_t &d)
{
    a += b;
    d = rotate<32>(d ^ a);
    c += d;
    b = rotate<24>(b ^ c);
    a += b;
    d = rotate<16>(d ^ a);
    c += d;
    b = rotate<63>(b ^ c);
}

struct sponge {
    uint64_t word[STATE_WORDS];
};

DEVICE sponge fresh_sponge()
{
    sponge s;
#pragma unroll
    for (int j = 0; j < STATE_WORDS; j++) {
        s.word[j] = initial_word(j);
    }
    return s;
}

DEVICE void apply_round(sponge &s)
{
    uint64_t *w = s.word;
    mix(w[0], w[4], w[8], w[12]);
    mix(w[1], w[5], w[9], w[13]);
    mix(w[2], w[6], w[10], w[14]);
    mix(w[3], w[7], w[11], w[15]);
    mix(w[0], w[5], w[10], w[15]);
    mix(w[1], w[6], w[11], w[12]);
    mix(w[2], w[7], w[8], w[13]);
    mix(w[3], w[4], w[9], w[14]);
}

/* Unrolling would save 3 instructions a round, at 2.8 KB of the instruction cache each. */
DEVICE void permute_fully(sponge &s)
{
    ROLLED
    for (int round = 0; round < FULL_ROUNDS; round++) {
        apply_round(s);
    }
}
