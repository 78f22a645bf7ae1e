/* The spellings of a field element: 1, +1, 1.0e+00, 1.0D0, 0x1d. */
#pragma once

#include "formats/scanner.h"

/* Reads an element of GF(2^bits). With `decimal_comma`, a comma may stand for the point. */
bool entry_parse(uint8_t *out, token word, int bits, bool decimal_comma, failure *why);
