/* A field's element is evaluated exactly, as digits and a power of ten. Going through a double
 * would round 1e-400 to 0 and 0.99999999999999999 to 1, and would depend on the locale. */
#include "formats/entry.h"

#include "formats/real.h"
#include "support/numbers.h"

#include <inttypes.h>
#include <math.h>

/* Past every field element and every line's length, so values can stop growing here. */
static const int64_t saturated = INT64_C(1) << 48;

typedef struct {
    bool negative;
    int64_t digits; /* without trailing zeros, if decimal */
    int64_t power;  /* of ten */
} number;

static int64_t append_digit(int64_t value, int base, int digit)
{
    return value < saturated ? value * base + digit : saturated;
}

static int64_t times_ten_to(int64_t value, int64_t power)
{
    for (; power > 0 && value != 0 && value < saturated; power--) {
        value *= 10;
    }
    return value;
}

static char lower_case(char letter)
{
    return (char)(letter | ('a' - 'A'));
}

/* Steps over a sign, and tells whether it was a minus. */
static bool take_sign(const char **at, const char *end)
{
    return *at < end && (**at == '+' || **at == '-') && *(*at)++ == '-';
}

static bool parse_hexadecimal(number *out, const char *at, const char *end)
{
    for (; at < end; at++) {
        if (hex_digit(*at) < 0) {
            return false;
        }
        out->digits = append_digit(out->digits, 16, hex_digit(*at));
    }
    return true;
}

static bool parse_exponent(number *out, const char *at, const char *end)
{
    const char letter = lower_case(*at++);
    const bool negative = take_sign(&at, end);
    if ((letter != 'e' && letter != 'd') || at == end) {
        return false;
    }
    int64_t exponent = 0;
    for (; at < end && is_digit(*at); at++) {
        exponent = append_digit(exponent, 10, *at - '0');
    }
    out->power += negative ? -exponent : exponent;
    return at == end;
}

static bool parse_decimal(number *out, const char *at, const char *end, bool decimal_comma)
{
    bool has_digit = false;
    bool in_fraction = false;
    int64_t trailing_zeros = 0;
    for (; at < end; at++) {
        if (!in_fraction && (*at == '.' || (decimal_comma && *at == ','))) {
            in_fraction = true;
            continue;
        }
        if (!is_digit(*at)) {
            break;
        }
        has_digit = true;
        out->power -= in_fraction;
        if (*at == '0') {
            trailing_zeros++;
        } else {
            out->digits = append_digit(times_ten_to(out->digits, trailing_zeros), 10, *at - '0');
            trailing_zeros = 0;
        }
    }
    out->power += trailing_zeros;
    return has_digit && (at == end || parse_exponent(out, at, end));
}

static bool parse_number(number *out, token word, bool decimal_comma)
{
    const char *at = word.start;
    const char *end = at + word.length;
    *out = (number){.negative = take_sign(&at, end)};
    if (end - at > 2 && at[0] == '0' && lower_case(at[1]) == 'x') {
        return parse_hexadecimal(out, at + 2, end);
    }
    return parse_decimal(out, at, end, decimal_comma);
}

/* No field is suggested: a 2 may as well be an index, a shift or a sum that was never reduced. */
static bool fail_outside_field(token word, assay_type type, bool is_byte, failure *why)
{
    return refuse(why, "%.*s is not in %s%s", TOKEN_SHOWN(word),
                  type == ASSAY_TYPE_BIT ? "GF(2), whose entries are 0 and 1"
                                         : "GF(256), whose entries are the integers 0 to 255",
                  is_byte ? "; correct it, or choose the field that the matrix is over" : "");
}

static bool parse_element(double *out, token word, assay_type type, bool decimal_comma,
                          failure *why)
{
    number parsed;
    if (!parse_number(&parsed, word, decimal_comma)) {
        return refuse(why, "'%.*s' is not a number", TOKEN_SHOWN(word));
    }
    const int64_t value = times_ten_to(parsed.digits, parsed.power);
    const bool is_natural = value == 0 || (!parsed.negative && parsed.power >= 0);
    if (!is_natural || value >> assay_type_bits(type) != 0) {
        return fail_outside_field(word, type, is_natural && value <= UINT8_MAX, why);
    }
    *out = (double)value;
    return true;
}

bool entry_parse(double *out, token word, assay_type type, bool decimal_comma, failure *why)
{
    /* The files with the most entries are nearly all of these. */
    if (word.length == 1 && (*word.start == '0' || *word.start == '1')) {
        *out = *word.start - '0';
        return true;
    }
    if (is_field(type)) {
        return parse_element(out, word, type, decimal_comma, why);
    }
    return real_parse(out, word, type, decimal_comma, why) &&
           (type_kind(type) == 'f' || entry_check(*out, type, why));
}

/* From 2^53 on, an integer may have been rounded on its way here. */
static bool check_integer(double value, assay_type type, failure *why)
{
    const bool is_signed = type_kind(type) == 'i';
    const double end = ldexp(1, assay_type_bits(type) - is_signed);
    if (value != floor(value) || value >= end || value < (is_signed ? -end : 0)) {
        return refuse(why, "%.17g is not an integer of type %s", value, type_name(type));
    }
    return fabs(value) < 0x1p53 ||
           refuse(why, "an integer this large needs a .npy file of type %s", type_name(type));
}

bool entry_check(double value, assay_type type, failure *why)
{
    if (!is_field(type) && type_kind(type) != 'f') {
        return check_integer(value, type, why);
    }
    const bool is_byte = value >= 0 && value <= UINT8_MAX && value == (uint8_t)value;
    const bool overflows = type == ASSAY_TYPE_F32 && isinf((float)value) && !isinf(value);
    if (is_field(type) ? is_byte && value < 1 << assay_type_bits(type) : !overflows) {
        return true;
    }
    char text[REAL_TEXT_SIZE];
    format_real(text, value, false);
    const token word = {text, strlen(text)};
    return overflows ? real_fail_too_large(word, type, why)
                     : fail_outside_field(word, type, is_byte, why);
}

/* Several times as fast as fprintf, which would take longer than the computation. */
static void write_decimal(FILE *stream, int value)
{
    if (value >= 10) {
        write_decimal(stream, value / 10);
    }
    putc_unlocked('0' + value % 10, stream);
}

void entry_write(FILE *stream, const dense_matrix *matrix, int64_t row, int64_t col)
{
    const double value = dense_matrix_get(matrix, row, col);
    if (is_field(matrix->type)) {
        write_decimal(stream, (int)value);
    } else if (type_kind(matrix->type) == 'f') {
        char text[REAL_TEXT_SIZE];
        format_real(text, isnan(value) ? NAN : value, matrix->type == ASSAY_TYPE_F32);
        fputs_unlocked(text, stream);
    } else {
        const uint64_t integer = dense_matrix_integer(matrix, row, col);
        fprintf(stream, "%s%" PRIu64, value < 0 ? "-" : "", value < 0 ? -integer : integer);
    }
}
