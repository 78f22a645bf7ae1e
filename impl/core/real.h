/* Floats and doubles behind one pointer, and their exponents without the cost of a call. */
#pragma once

#include "core/common.h"

#include <assay/context.h>
#include <math.h>
#include <string.h>

enum { DOUBLE_FRACTION_BITS = 52, DOUBLE_BIAS = 1023 };

SHARED_INLINE int64_t real_bytes(assay_real type)
{
    return type == ASSAY_F64 ? sizeof(double) : sizeof(float);
}

SHARED_INLINE double real_at(const void *array, assay_real type, int64_t index)
{
    return type == ASSAY_F64 ? ((const double *)array)[index] : ((const float *)array)[index];
}

SHARED_INLINE void set_real(void *array, assay_real type, int64_t index, double value)
{
    if (type == ASSAY_F64) {
        ((double *)array)[index] = value;
    } else {
        ((float *)array)[index] = (float)value;
    }
}

SHARED_INLINE uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

SHARED_INLINE double from_bits(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

SHARED_INLINE int64_t exponent_field(double x)
{
    return (int64_t)(bits_of(x) << 1 >> (DOUBLE_FRACTION_BITS + 1));
}

SHARED_INLINE bool has_exponent(double x)
{
    return x != 0 && isfinite(x);
}

/* ilogb, for a number that has an exponent. */
SHARED_INLINE int exponent_of(double x)
{
    const int field = (int)exponent_field(x);
    return field ? field - DOUBLE_BIAS : ilogb(x);
}

/* ldexp. */
SHARED_INLINE double times_power_of_two(double x, int exponent)
{
    if (exponent <= -DOUBLE_BIAS || exponent > DOUBLE_BIAS) {
        return ldexp(x, exponent);
    }
    return x * from_bits((uint64_t)(exponent + DOUBLE_BIAS) << DOUBLE_FRACTION_BITS);
}
