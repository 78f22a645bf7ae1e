#pragma once

#include "core/method.h"

extern const method gf2_mul_methods[], gf2_rref_methods[];
extern const method gf256_mul_methods[], gf256_rref_methods[];
