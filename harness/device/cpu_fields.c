/* The CPU's peak over GF(2) and GF(256), with the data in registers or L1. */
#include "device/ceilings.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { ROUNDS = 100000, CHAINS = 12 };

/* Makes a function that adds table rows of one vector each into independent sums. */
#define LOOK_UP_BURST(name, bytes)                                                                 \
    static void name(void)                                                                         \
    {                                                                                              \
        typedef uint64_t vector __attribute__((vector_size(bytes)));                               \
        volatile vector table[CHAINS] = {0};                                                       \
        vector sums[CHAINS] = {0};                                                                 \
        for (int round = 0; round < ROUNDS; round++) {                                             \
            UNROLL                                                                                 \
            for (int i = 0; i < CHAINS; i++) {                                                     \
                sums[i] ^= table[i];                                                               \
            }                                                                                      \
        }                                                                                          \
        UNROLL                                                                                     \
        for (int i = 0; i < CHAINS; i++) {                                                         \
            table[i] = sums[i];                                                                    \
        }                                                                                          \
    }

LOOK_UP_BURST(look_up_16, 16)

#ifdef __x86_64__
__attribute__((target("avx2"))) static void look_up_32(void);
LOOK_UP_BURST(look_up_32, 32)

__attribute__((target("gfni,avx512bw"))) static void affine_64(void)
{
    const __m512i matrix = _mm512_set1_epi64(0x1F3E7CF8F1E3C78F);
    __m512i values[CHAINS];
    UNROLL
    for (int i = 0; i < CHAINS; i++) {
        values[i] = _mm512_set1_epi8((char)(i + 1));
    }
    for (int round = 0; round < ROUNDS; round++) {
        UNROLL
        for (int i = 0; i < CHAINS; i++) {
            values[i] = _mm512_gf2p8affine_epi64_epi8(values[i], matrix, 0);
            __asm__ volatile("" : "+v"(values[i]));
        }
    }
}
#endif

/* Each byte of such an operation is one multiply-add over GF(256), or 64 over GF(2). */
static void add_field_ceilings(machine *here, int threads, void (*burst)(void), int bytes,
                               const char *method)
{
    const double rate = (double)ROUNDS * CHAINS * bytes * threads / least_seconds(burst, threads);
    machine_add_ceiling(here, "gf2", ASSAY_MEMORY_HOST, 64 * rate, "madd/s", method);
    machine_add_ceiling(here, "gf256", ASSAY_MEMORY_HOST, rate, "madd/s", method);
}

void measure_cpu_fields(machine *here, int threads)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("gfni") && __builtin_cpu_supports("avx512bw")) {
        add_field_ceilings(here, threads, affine_64, 64, "GF2P8AFFINEQB on 64 bytes");
        return;
    }
    if (__builtin_cpu_supports("avx2")) {
        add_field_ceilings(here, threads, look_up_32, 32, "table rows of 32 bytes added from L1");
        return;
    }
#endif
    add_field_ceilings(here, threads, look_up_16, 16, "table rows of 16 bytes added from L1");
}
