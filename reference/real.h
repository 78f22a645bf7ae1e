/* Entry `index` of an array of floats (32 bits) or doubles (64). */
#pragma once

#include <stdint.h>

static inline double ref_real(const void *array, int bits, int64_t index)
{
    return bits == 64 ? ((const double *)array)[index] : ((const float *)array)[index];
}

static inline void ref_set_real(void *array, int bits, int64_t index, double value)
{
    if (bits == 64) {
        ((double *)array)[index] = value;
    } else {
        ((float *)array)[index] = (float)value;
    }
}
