/* A decimal is evaluated exactly, as digits and a power of ten. Going through a double would round
 * 1e-400 to 0 and 0.99999999999999999 to 1, and would depend on the locale. */
#include "formats/entry.h"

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
        const char letter = lower_case(*at);
        if (!is_digit(*at) && (letter < 'a' || letter > 'f')) {
            return false;
        }
        out->digits = append_digit(out->digits, 16, is_digit(*at) ? *at - '0' : letter - 'a' + 10);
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

static bool fail_outside_field(token word, int bits, bool is_byte, failure *why)
{
    return fail(why, EXIT_BAD_INPUT, "%.*s is not in %s%s", TOKEN_SHOWN(word),
                bits == 1 ? "GF(2), whose entries are 0 and 1"
                          : "GF(256), whose entries are the integers 0 to 255",
                is_byte ? "; for bytes use --field gf256" : "");
}

bool entry_parse(uint8_t *out, token word, int bits, bool decimal_comma, failure *why)
{
    number parsed;
    if (!parse_number(&parsed, word, decimal_comma)) {
        return fail(why, EXIT_BAD_INPUT, "'%.*s' is not a number", TOKEN_SHOWN(word));
    }
    const int64_t value = times_ten_to(parsed.digits, parsed.power);
    const bool is_natural = value == 0 || (!parsed.negative && parsed.power >= 0);
    if (!is_natural || value >> bits != 0) {
        return fail_outside_field(word, bits, is_natural && value <= UINT8_MAX, why);
    }
    *out = (uint8_t)value;
    return true;
}
