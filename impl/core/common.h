/* What lets one header serve both C and CUDA, and the arithmetic that everything needs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define SHARED_INLINE static __host__ __device__ __forceinline__
#define CONSTANT_INLINE SHARED_INLINE constexpr
#define C_FUNCTION extern "C"
#else
#define SHARED_INLINE static inline
#define CONSTANT_INLINE SHARED_INLINE
#define C_FUNCTION extern
#endif

/* Keeps a rare loop small on the GPU. Calling it out of line is no alternative: under divergence,
 * ptxas 13.0 lets the callee overwrite uniform registers that the other branch still needs. */
#ifdef __CUDA_ARCH__
#define ROLLED _Pragma("unroll 1")
#else
#define ROLLED
#endif

typedef enum { ON_HOST, ON_DEVICE, PLACES } place;

SHARED_INLINE int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

SHARED_INLINE int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

SHARED_INLINE int64_t divide_up(int64_t value, int64_t divisor)
{
    return (value + divisor - 1) / divisor;
}

SHARED_INLINE int64_t round_up(int64_t value, int64_t multiple)
{
    return divide_up(value, multiple) * multiple;
}
