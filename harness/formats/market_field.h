/* The comment in which QDistRnd names the field of a Matrix Market file:
 *
 *     % Field: GF(256) PrimitiveP(x): x^8+x^4+x^3+x^2+1 Format: PowerInt
 *
 * Over GF(256) an entry k then stands for x to the power k, and -1 for zero, unless the format is
 * VectorInt. The polynomial and the format are optional.
 */
#pragma once

#include "formats/dense_matrix.h"
#include "formats/scanner.h"

enum { GF256_UNITS = 255 };

typedef struct {
    unsigned polynomial; /* 0 unless the file is over GF(256) */
    bool has_exponents;
    uint8_t powers[GF256_UNITS]; /* of x */
} market_field;

/* Takes any line above the sizes. It refuses a field that is not that of entries of `type`. */
bool market_field_read(market_field *out, const char *line, assay_type type, failure *why);

/* The element that an exponent stands for. */
bool market_field_power(double *out, const market_field *field, token exponent, failure *why);
