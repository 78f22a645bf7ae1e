#include "formats/market_field.h"

#include <stdlib.h>

/* The format's default is the Conway polynomial. */
enum { DEGREE = 8, CONWAY_POLYNOMIAL = 0x11D };

/* The word after the key; empty if the line has no such key. */
static token value_of(const char *line, const char *key)
{
    const char *found = strcasestr(line, key);
    return scan_word(&(scanner){.rest = found ? found + strlen(key) : ""});
}

/* A sum of terms such as x^4, 3*x and 1, modulo 2. Anything else gives 0. */
static unsigned parse_polynomial(token text)
{
    unsigned sum = 0;
    char *at = (char *)text.start;
    for (const char *end = at + text.length; at < end;) {
        const char *term = at += *at == '+' || *at == '-';
        const unsigned long coefficient = is_digit(*at) ? strtoul(at, &at, 10) : 1;
        at += at > term && at[0] == '*' && at[1] == 'x';
        unsigned long degree = *at == 'x';
        at += degree;
        if (degree && *at == '^' && is_digit(at[1])) {
            degree = strtoul(at + 1, &at, 10);
        }
        if (at == term || degree > DEGREE || (at < end && *at != '+' && *at != '-')) {
            return 0;
        }
        sum ^= (unsigned)(coefficient % 2) << degree;
    }
    return sum;
}

/* False unless the powers of x are all the elements but zero. */
static bool list_powers(market_field *field)
{
    if (field->polynomial >> DEGREE != 1) {
        return false;
    }
    unsigned power = 1;
    int order = 0;
    do {
        field->powers[order++] = (uint8_t)power;
        power = (power << 1) ^ (power >> (DEGREE - 1) ? field->polynomial : 0);
    } while (power != 1 && order < GF256_UNITS);
    return power == 1 && order == GF256_UNITS;
}

static bool read_gf256(market_field *out, const char *line, token format, failure *why)
{
    const token polynomial = value_of(line, "PrimitiveP(x):");
    out->polynomial = polynomial.length ? parse_polynomial(polynomial) : CONWAY_POLYNOMIAL;
    out->has_exponents = !token_is(format, "VectorInt");
    return list_powers(out) ||
           refuse(why, "%.*s is not a primitive polynomial of GF(256), such as x^8+x^4+x^3+x^2+1",
                  TOKEN_SHOWN(polynomial));
}

static bool fail_other_field(token name, assay_type file_type, assay_type type, failure *why)
{
    const char *asked = !is_field(type)          ? "the reals"
                        : type == ASSAY_TYPE_BIT ? "GF(2)"
                                                 : "GF(256)";
    const char *remedy = !file_type        ? "the only finite fields here are GF(2) and GF(256)"
                         : !is_field(type) ? "remove this line if its entries are real numbers"
                         : file_type == ASSAY_TYPE_BIT
                             ? "use --field gf2, or a problem over GF(2)"
                             : "use --field gf256, or a problem over GF(256)";
    return refuse(why, "the matrix is over %.*s, not %s; %s", TOKEN_SHOWN(name), asked, remedy);
}

bool market_field_read(market_field *out, const char *line, assay_type type, failure *why)
{
    static const char key[] = "Field:";
    const token name = value_of(line, key);
    if (strncasecmp(line + strspn(line, "% \t"), key, strlen(key)) != 0 ||
        strncasecmp(name.start, "GF(", strlen("GF(")) != 0) {
        return true;
    }
    const assay_type file_type =
        token_is(name, "GF(2)") || token_is(name, "GF(2^1)")     ? ASSAY_TYPE_BIT
        : token_is(name, "GF(256)") || token_is(name, "GF(2^8)") ? ASSAY_TYPE_U8
                                                                 : ASSAY_TYPE_NONE;
    if (file_type != type) {
        return fail_other_field(name, file_type, type, why);
    }
    const token format = value_of(line, "Format:");
    const char *usual = type == ASSAY_TYPE_BIT ? "AdditiveInt" : "PowerInt";
    if (format.length && !token_is(format, usual) && !token_is(format, "VectorInt")) {
        return refuse(why, "expected the format %s or VectorInt, found '%.*s'", usual,
                      TOKEN_SHOWN(format));
    }
    return type == ASSAY_TYPE_BIT || read_gf256(out, line, format, why);
}

bool market_field_power(double *out, const market_field *field, token exponent, failure *why)
{
    *out = 0;
    if (token_is(exponent, "-1")) {
        return true;
    }
    int64_t power = 0;
    if (!scan_count(&power, &(scanner){.rest = exponent.start}, "exponent", why)) {
        return false;
    }
    *out = field->powers[power % GF256_UNITS];
    return true;
}
