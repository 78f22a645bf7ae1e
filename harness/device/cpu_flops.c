/* The CPU's peak in floating point: independent chains of multiply-adds on its widest vectors. */
#include "device/ceilings.h"

#ifdef __aarch64__
#include <arm_neon.h>
#else
#include <immintrin.h>
#endif

/* Twelve chains cover the latency of two pipes, and fit in sixteen registers. */
enum { ROUNDS = 50000, CHAINS = 12 };

#define BURST(name, real, bytes, features, multiply_add)                                           \
    __attribute__((target(features))) static void name(void)                                       \
    {                                                                                              \
        typedef real vector __attribute__((vector_size(bytes)));                                   \
        volatile vector kept = (vector){0} + 0.5F;                                                 \
        const vector factor = kept;                                                                \
        vector chains[CHAINS];                                                                     \
        UNROLL                                                                                     \
        for (int i = 0; i < CHAINS; i++) {                                                         \
            chains[i] = kept;                                                                      \
        }                                                                                          \
        for (int round = 0; round < ROUNDS; round++) {                                             \
            UNROLL                                                                                 \
            for (int i = 0; i < CHAINS; i++) {                                                     \
                chains[i] = multiply_add(chains[i], factor, factor);                               \
            }                                                                                      \
        }                                                                                          \
        UNROLL                                                                                     \
        for (int i = 0; i < CHAINS; i++) {                                                         \
            kept = chains[i];                                                                      \
        }                                                                                          \
    }

#ifdef __aarch64__
BURST(doubles_16, double, 16, "+simd", vfmaq_f64)
BURST(floats_16, float, 16, "+simd", vfmaq_f32)
#else
#define UNFUSED(a, b, c) ((a) * (b) + (c))
BURST(doubles_16, double, 16, "sse2", UNFUSED)
BURST(floats_16, float, 16, "sse2", UNFUSED)
BURST(doubles_32, double, 32, "avx2,fma", _mm256_fmadd_pd)
BURST(floats_32, float, 32, "avx2,fma", _mm256_fmadd_ps)
BURST(doubles_64, double, 64, "avx512f", _mm512_fmadd_pd)
BURST(floats_64, float, 64, "avx512f", _mm512_fmadd_ps)
#endif

typedef struct {
    void (*doubles)(void), (*floats)(void);
    int bytes;
    const char *method;
} vector_unit;

static vector_unit widest_unit(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f")) {
        return (vector_unit){doubles_64, floats_64, 64, "fused multiply-adds on 64 bytes"};
    }
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        return (vector_unit){doubles_32, floats_32, 32, "fused multiply-adds on 32 bytes"};
    }
#endif
    return (vector_unit){doubles_16, floats_16, 16, "multiply-adds on 16 bytes"};
}

void measure_cpu_flops(machine *here, int threads)
{
    const vector_unit unit = widest_unit();
    const double flops = 2.0 * ROUNDS * CHAINS * threads * unit.bytes / sizeof(double);
    machine_add_ceiling(here, "fp64", ASSAY_MEMORY_HOST,
                        flops / least_seconds(unit.doubles, threads), "flop/s", unit.method);
    machine_add_ceiling(here, "fp32", ASSAY_MEMORY_HOST,
                        2 * flops / least_seconds(unit.floats, threads), "flop/s", unit.method);
}
