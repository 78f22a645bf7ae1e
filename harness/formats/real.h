/* The spellings of a real number: C's, with nan and inf, and Fortran's 1.0D+00 and -3.9-101. */
#pragma once

#include "formats/scanner.h"

/* Rounds to the nearest float (32 bits) or double (64), and refuses a number that overflows. With
 * `decimal_comma`, a comma may stand for the point. */
bool real_parse(double *out, token word, int bits, bool decimal_comma, failure *why);

bool real_fail_too_large(token word, int bits, failure *why);
