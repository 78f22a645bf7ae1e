#pragma once

#include "field/algebra.h"

enum { OPERAND_A, OPERAND_B, OPERAND_C, OPERANDS };

/* A product on the GPU of operands that lie in these places. It waits for the GPU unless they are
 * all there. */
void multiply_in_tiles(const algebra *with, product job, const place places[OPERANDS]);
