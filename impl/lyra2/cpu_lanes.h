/* Vectors with a word of a different hash in each lane.
 *
 * The file that includes this defines LANES, SHUFFLES_BYTES, and EACH_LANE(f, x) as the list
 * f(0, x), f(1, x) and so on.
 */
#pragma once

#include "core/cpu.h"
#include "lyra2/job.h"

typedef uint64_t lanes __attribute__((vector_size(8 * LANES)));
typedef uint8_t lane_bytes __attribute__((vector_size(8 * LANES)));
typedef uint64_t __attribute__((aligned(1), may_alias)) loose_word;

#if defined __clang__ || __GNUC__ >= 12
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (__typeof__(a)){__VA_ARGS__})
#endif

#define BYTE_ABOVE(lane, byte) (8 * (lane) + (byte) % 8)
#define BYTES_ABOVE(lane, n)                                                                       \
    BYTE_ABOVE(lane, n), BYTE_ABOVE(lane, (n) + 1), BYTE_ABOVE(lane, (n) + 2),                     \
        BYTE_ABOVE(lane, (n) + 3), BYTE_ABOVE(lane, (n) + 4), BYTE_ABOVE(lane, (n) + 5),           \
        BYTE_ABOVE(lane, (n) + 6), BYTE_ABOVE(lane, (n) + 7)
#define ROTATED_BYTES(x, n)                                                                        \
    ((lanes)SHUFFLE((lane_bytes)(x), (lane_bytes)(x), EACH_LANE(BYTES_ABOVE, n)))

/* To the right. Without an instruction for that, one shuffle of bytes beats two shifts. */
ALWAYS_INLINE lanes rotate(lanes x, int bits)
{
    if (SHUFFLES_BYTES && bits != 63) {
        return bits == 32   ? ROTATED_BYTES(x, 4)
               : bits == 24 ? ROTATED_BYTES(x, 3)
                            : ROTATED_BYTES(x, 2);
    }
    return x >> bits | x << (64 - bits);
}

/* Half of the mixing of the state's four columns, or if `diagonal` is 1 of its diagonals. */
ALWAYS_INLINE void half_mix(lanes *s, int diagonal, int d_bits, int b_bits)
{
    UNROLL
    for (int i = 0; i < 4; i++) {
        lanes *a = &s[i];
        lanes *b = &s[4 + (i + diagonal) % 4];
        lanes *c = &s[8 + (i + 2 * diagonal) % 4];
        lanes *d = &s[12 + (i + 3 * diagonal) % 4];
        *a += *b;
        *d = rotate(*d ^ *a, d_bits);
        *c += *d;
        *b = rotate(*b ^ *c, b_bits);
    }
}

ALWAYS_INLINE void permute(lanes *s, int rounds)
{
    _Pragma("GCC unroll 1") for (int round = 0; round < rounds; round++)
    {
        half_mix(s, 0, 32, 24);
        half_mix(s, 0, 16, 63);
        half_mix(s, 1, 32, 24);
        half_mix(s, 1, 16, 63);
    }
}

#define FROM_LOWER(lane, span) ((lane) & (span) ? LANES + (lane) - (span) : (lane))
#define FROM_UPPER(lane, span) ((lane) & (span) ? LANES + (lane) : (lane) + (span))

/* In each square of twice this span, swaps the two quarters off the diagonal. */
#define SWAP_QUARTERS(square, span)                                                                \
    UNROLL                                                                                         \
    for (int i = 0; i + (span) < LANES; i++) {                                                     \
        const lanes lower = (square)[i];                                                           \
        const lanes upper = (square)[i + (span)];                                                  \
        if (!(i & (span))) {                                                                       \
            (square)[i] = SHUFFLE(lower, upper, EACH_LANE(FROM_LOWER, (span) % LANES));            \
            (square)[i + (span)] = SHUFFLE(lower, upper, EACH_LANE(FROM_UPPER, (span) % LANES));   \
        }                                                                                          \
    }

/* Of up to four lanes. */
ALWAYS_INLINE void transpose(lanes *square)
{
    SWAP_QUARTERS(square, 2)
    SWAP_QUARTERS(square, 1)
}
