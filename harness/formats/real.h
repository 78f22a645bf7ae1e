/* The spellings of a real number: C's, with nan and inf, and Fortran's 1.0D+00 and -3.9-101. */
#pragma once

#include "formats/scanner.h"

#include <assay/plugin.h>

/* Rounds to the nearest float for ASSAY_TYPE_F32, or else double, and refuses a number that
 * overflows. With `decimal_comma`, a comma may stand for the point. */
bool real_parse(double *out, token word, assay_type type, bool decimal_comma, failure *why);

bool real_fail_too_large(token word, assay_type type, failure *why);
