/* BLAKE2b's round on as many states as a vector has lanes, with nothing else to do. */
#include "device/ceilings.h"

enum { BLAKE_ROUNDS = 20000 };

#define BY_SHIFTS(x, bits) ((x) >> (bits) | (x) << (64 - (bits)))

#define HALF_MIX(rotate, p, q)                                                                     \
    *a += *b;                                                                                      \
    *d = rotate(*d ^ *a, p);                                                                       \
    *c += *d;                                                                                      \
    *b = rotate(*b ^ *c, q)

#define ROUND_BURST(name, bytes, rotate)                                                           \
    static void name(void)                                                                         \
    {                                                                                              \
        typedef uint64_t vector __attribute__((vector_size(bytes)));                               \
        volatile vector kept[16] = {{1}};                                                          \
        vector s[16];                                                                              \
        UNROLL                                                                                     \
        for (int i = 0; i < 16; i++) {                                                             \
            s[i] = kept[i];                                                                        \
        }                                                                                          \
        for (int round = 0; round < BLAKE_ROUNDS; round++) {                                       \
            UNROLL                                                                                 \
            for (int i = 0; i < 8; i++) {                                                          \
                vector *a = &s[i % 4];                                                             \
                vector *b = &s[4 + (i + i / 4) % 4];                                               \
                vector *c = &s[8 + (i + i / 4 * 2) % 4];                                           \
                vector *d = &s[12 + (i + i / 4 * 3) % 4];                                          \
                HALF_MIX(rotate, 32, 24);                                                          \
                HALF_MIX(rotate, 16, 63);                                                          \
            }                                                                                      \
        }                                                                                          \
        UNROLL                                                                                     \
        for (int i = 0; i < 16; i++) {                                                             \
            kept[i] = s[i];                                                                        \
        }                                                                                          \
    }

ROUND_BURST(rounds_16, 16, BY_SHIFTS)

#ifdef __x86_64__
#include <immintrin.h>

/* AVX2 has no rotation, but one by whole bytes is a shuffle. */
__attribute__((target("avx2"))) static inline __m256i rotate_bytes(__m256i x, int bits)
{
    const uint64_t order = BY_SHIFTS(UINT64_C(0x0706050403020100), bits);
    const long long low = (long long)order;
    const long long high = low + 0x0808080808080808;
    return _mm256_shuffle_epi8(x, _mm256_set_epi64x(high, low, high, low));
}

#define BY_SHUFFLE(x, bits)                                                                        \
    ((bits) % 8 ? BY_SHIFTS(x, bits) : (vector)rotate_bytes((__m256i)(x), bits))

__attribute__((target("avx2"))) static void rounds_32(void);
__attribute__((target("avx512dq"))) static void rounds_64(void);
ROUND_BURST(rounds_32, 32, BY_SHUFFLE)
ROUND_BURST(rounds_64, 64, BY_SHIFTS)
#endif

static void add_ceiling(machine *here, int threads, void (*burst)(void), int lanes,
                        const char *method)
{
    machine_add_ceiling(here, "blake2b", ASSAY_MEMORY_HOST,
                        (double)BLAKE_ROUNDS * lanes * threads / least_seconds(burst, threads),
                        "rounds/s", method);
}

void measure_cpu_rounds(machine *here, int threads)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512dq")) {
        add_ceiling(here, threads, rounds_64, 8, "8 states in AVX-512 vectors");
        return;
    }
    if (__builtin_cpu_supports("avx2")) {
        add_ceiling(here, threads, rounds_32, 4, "4 states in AVX2 vectors");
        return;
    }
#endif
    add_ceiling(here, threads, rounds_16, 2, "2 states in vectors of 16 bytes");
}
