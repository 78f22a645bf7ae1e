/* Rearranging bits and bytes within one thread's registers. */
#pragma once

#include <stdint.h>

/* One instruction, where the compiler makes three of a mask that it can partly see. */
static __device__ __forceinline__ uint32_t select_bits(uint32_t mask, uint32_t if_set,
                                                       uint32_t if_clear)
{
    uint32_t bits;
    asm("lop3.b32 %0, %1, %2, %3, 0xCA;" : "=r"(bits) : "r"(mask), "r"(if_set), "r"(if_clear));
    return bits;
}

static __device__ __forceinline__ uint32_t permute_bytes(uint32_t low, uint32_t high,
                                                         uint32_t order)
{
    uint32_t bytes;
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(bytes) : "r"(low), "r"(high), "r"(order));
    return bytes;
}

/* Exchanges "which of the eight words" with "which bit of a byte". Thus 32 entries become their
 * eight bit planes, entry 4i + y at bit 8y + i, and the planes become the entries again. */
static __device__ __forceinline__ void swap_planes(uint32_t (&words)[8])
{
    uint32_t mask = 0x0F0F0F0F;
#pragma unroll
    for (int apart = 4; apart > 0; apart /= 2) {
#pragma unroll
        for (int i = 0; i < 8; i++) {
            if (!(i & apart)) {
                const uint32_t low = words[i];
                const uint32_t high = words[i + apart];
                words[i] = select_bits(mask, low, high << apart);
                words[i + apart] = select_bits(mask, low >> apart, high);
            }
        }
        mask ^= mask << apart / 2;
    }
}

/* Transposes 4 × 4 bytes. Word i of the result is column i ^ order. */
static __device__ __forceinline__ void transpose_bytes(uint32_t &a, uint32_t &b, uint32_t &c,
                                                       uint32_t &d, unsigned order = 0)
{
    const uint32_t halves = order & 2 ? 0x7362 : 0x5140;
    const uint32_t pairs = order & 1 ? 0x7632 : 0x5410;
    const uint32_t upper[2] = {permute_bytes(a, b, halves), permute_bytes(a, b, halves ^ 0x2222)};
    const uint32_t lower[2] = {permute_bytes(c, d, halves), permute_bytes(c, d, halves ^ 0x2222)};
    a = permute_bytes(upper[0], lower[0], pairs);
    b = permute_bytes(upper[0], lower[0], pairs ^ 0x2222);
    c = permute_bytes(upper[1], lower[1], pairs);
    d = permute_bytes(upper[1], lower[1], pairs ^ 0x2222);
}

/* Transposes a square of entries whose rows are one word each. */
static __device__ __forceinline__ void transpose_entries(uint32_t (&words)[4])
{
    transpose_bytes(words[0], words[1], words[2], words[3]);
}

static __device__ __forceinline__ void transpose_entries(uint32_t (&words)[32])
{
#pragma unroll
    for (int i = 0; i < 8; i++) {
        transpose_bytes(words[i], words[i + 8], words[i + 16], words[i + 24]);
    }
#pragma unroll
    for (int i = 0; i < 32; i += 8) {
        swap_planes(reinterpret_cast<uint32_t(&)[8]>(words[i]));
    }
}
