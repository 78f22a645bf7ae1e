/* One entry of a matrix, as text and as a number. `bits` is as in dense_matrix.h. */
#pragma once

#include "formats/scanner.h"

#include <stdio.h>

/* A field's element may be spelled 1, +1, 1.0e+00, 1.0D0 or 0x1d, and a real as in real.h. With
 * `decimal_comma`, a comma may stand for the point. */
bool entry_parse(double *out, token word, int bits, bool decimal_comma, failure *why);

/* Refuses a number that is not in the field, or that overflows the type. */
bool entry_check(double value, int bits, failure *why);

/* In digits that read back exactly. */
void entry_write(FILE *stream, double value, int bits);
