/* The library's CPU code, used for its speed, and believed only once a certificate holds. */
#pragma once

#include "problems/common/field.h"

/* c = a·b. False if the library fails, or Freivalds' test rejects it. */
bool certified_multiply(ref_matrix c, ref_matrix a, ref_matrix b, uint64_t key);

/* Whether the first `rank` rows of `reduced` are proved to be the reduced form of `a`, which has
 * these independent `rows`. Nothing is assumed of any of them. */
bool certify_reduced(ref_matrix a, ref_matrix reduced, int64_t rank, const int64_t *rows);

/* If the library's answer cannot be proved, plain elimination gives it instead. */
ref_reducer certified_reduce;
