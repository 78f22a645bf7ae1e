/* A matrix times several vectors at once. A word holds one entry of each: of 64 vectors over GF(2),
 * or of 8 over GF(256). */
#pragma once

#include "matrix.h"

/* sums += m·vectors, with a word of `vectors` for each column and one of `sums` for each row. It
 * takes time in proportion to the entries, on all cores, whatever the shape. */
void ref_apply(uint64_t *sums, ref_matrix m, const uint64_t *vectors);
