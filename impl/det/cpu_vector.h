/* Vectors of the type and the width that REAL_BITS and VECTOR_BYTES name. */
#pragma once

#include "core/cpu.h"
#include "det/job.h"
#include "det/scale.h"

#include <float.h>

#if REAL_BITS == 64
typedef double real;
typedef int64_t real_bits;
#define TYPE ASSAY_F64
#define LEAST_NORMAL DBL_MIN
enum { FRACTION_BITS = DBL_MANT_DIG - 1, BIAS = DBL_MAX_EXP - 1 };
#else
typedef float real;
typedef int32_t real_bits;
#define TYPE ASSAY_F32
#define LEAST_NORMAL FLT_MIN
enum { FRACTION_BITS = FLT_MANT_DIG - 1, BIAS = FLT_MAX_EXP - 1 };
#endif

typedef real vector __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef real_bits integers __attribute__((vector_size(VECTOR_BYTES)));
enum { LANES = VECTOR_BYTES / sizeof(real) };

ALWAYS_INLINE real least_trusted_pivot(void)
{
    return (real)times_power_of_two(1, least_trusted_exponent(TYPE));
}

ALWAYS_INLINE vector splat(real x)
{
    return x - (vector){0};
}

ALWAYS_INLINE vector choose(integers where, vector a, vector b)
{
    return (vector)((where & (integers)a) | (~where & (integers)b));
}

ALWAYS_INLINE vector magnitude(vector x)
{
    return (vector)((integers)x & ~(integers)splat((real)-0.0));
}

/* The larger of `so_far` and the magnitude of x. It passes over a NaN. */
ALWAYS_INLINE vector raised(vector so_far, vector x)
{
    return choose(magnitude(x) > so_far, magnitude(x), so_far);
}

/* The power of two that brings a normal x to between 2 and 4, which is the one such range that has
 * a factor for every x. Adds the exponent that it takes out to `exponents`. */
ALWAYS_INLINE vector normaliser(vector x, integers *exponents)
{
    const integers all = (integers)splat(INFINITY);
    const integers field = (integers)raised(splat(LEAST_NORMAL), x) & all;
    *exponents += (field >> FRACTION_BITS) - (BIAS + 1);
    return (vector)(all - field);
}
