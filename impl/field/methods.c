/* Every method of both fields, as the kernels that make it up. */
#include "field/methods.h"

#include "field/cpu.h"
#include "field/cuda.h"

/* Below a method's threshold, the additions of a Strassen level cost what its saved
 * product would. */
#define CPU(instructions, threshold)                                                               \
    (&(const field_kernels){.device = &cpu_device,                                                 \
                            .multiply = cpu_multiply_##instructions,                               \
                            .factor_strip = cpu_factor_strip,                                      \
                            .strassen_min = (threshold),                                           \
                            .eliminate_directly = cpu_eliminate_directly,                          \
                            .cpu = &cpu_##instructions})
#define CUDA(product, threshold)                                                                   \
    IF_CUDA((&(const field_kernels){.device = &cuda_device,                                        \
                                    .multiply = (product),                                         \
                                    .factor_strip = cuda_factor_strip,                             \
                                    .strassen_min = (threshold),                                   \
                                    .eliminate_at_once = cuda_eliminate_in_one_launch}))

static const device_kernels cpu_device = {ON_HOST, cpu_gather, cpu_transpose, .min_panel_strips = 2,
                                          .max_panel = 2048};
#ifdef ASSAY_CUDA
/* The host waits for the GPU after each panel, so there a panel is never small. A wider one would
 * leave look-ahead too much to do on few multiprocessors. */
static const device_kernels cuda_device = {ON_DEVICE,         cuda_gather,
                                           cuda_transpose,    .min_panel_strips = 8,
                                           .max_panel = 2048, .leaf_strips = cuda_leaf_strips};
static const field_kernels gf2_baseline = {&cuda_device, .multiply = cuda_multiply_baseline};
static const field_kernels gf256_baseline = {&cuda_device, .reduce = gf256_reduce_baseline};
#endif

/* clang-format off */
#define METHODS(gpu_threshold, gfni_threshold, cpu_threshold)                                      \
    {"cuda-wgmma",   NEEDS_HOPPER,  CUDA(cuda_multiply_wgmma, gpu_threshold)},                     \
    {"cuda-mma",     NEEDS_AMPERE,  CUDA(cuda_multiply_mma, gpu_threshold)},                       \
    {"cpu-gfni",     NEEDS_GFNI,    IF_X86(CPU(gfni, gfni_threshold))},                            \
    {"cpu-avx2",     NEEDS_AVX2,    IF_X86(CPU(avx2, cpu_threshold))},                             \
    {"cpu-portable", NEEDS_NOTHING, CPU(portable, cpu_threshold)}
#define GF2_METHODS       METHODS(32768, 16384, 4096)
#define GF256_METHODS     METHODS(16384, 2048, 1024)
#define BASELINE(kernels) {"cuda-baseline", NEEDS_AMPERE, IF_CUDA(&(kernels))}

const method gf2_mul_methods[]    = {GF2_METHODS,   BASELINE(gf2_baseline), {0}};
const method gf2_rref_methods[]   = {GF2_METHODS,   {0}};
const method gf256_mul_methods[]  = {GF256_METHODS, {0}};
const method gf256_rref_methods[] = {GF256_METHODS, BASELINE(gf256_baseline), {0}};
/* clang-format on */
