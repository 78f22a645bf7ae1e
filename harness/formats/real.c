/* A number is respelled as C would write it, so that strtod rounds it just once. */
#include "formats/real.h"

#include "support/memory.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Fortran drops the letter only before this many digits, and only in a number with a point.
 * Asking for both keeps 1-2 and 2024-01 from passing for numbers. */
enum { BARE_EXPONENT_DIGITS = 3 };

/* Nearly every number fits in this, and so needs no allocation. */
enum { USUAL_LENGTH = 64 };

/* `text` has room for one more character. */
static void respell_exponent(char *text)
{
    char *mantissa = text + (*text == '+' || *text == '-');
    char *exponent = mantissa + strspn(mantissa, "0123456789.");
    if (*exponent == 'd' || *exponent == 'D') {
        *exponent = 'e';
    } else if ((*exponent == '+' || *exponent == '-') && strchr(mantissa, '.') &&
               strlen(exponent + 1) == BARE_EXPONENT_DIGITS) {
        memmove(exponent + 1, exponent, strlen(exponent) + 1);
        *exponent = 'e';
    }
}

bool real_fail_too_large(token word, assay_type type, failure *why)
{
    return refuse(why, "%.*s is too large for a %s", TOKEN_SHOWN(word),
                  type == ASSAY_TYPE_F32 ? "float" : "double");
}

bool real_parse(double *out, token word, assay_type type, bool decimal_comma, failure *why)
{
    char usual[USUAL_LENGTH];
    char *text = word.length + 2 <= sizeof usual ? usual : allocate(word.length + 2, 1);
    memcpy(text, word.start, word.length);
    text[word.length] = '\0';
    char *comma = decimal_comma ? strchr(text, ',') : NULL;
    if (comma) {
        *comma = '.';
    }
    respell_exponent(text);
    char *end = NULL;
    errno = 0;
    *out = type == ASSAY_TYPE_F32 ? strtof(text, &end) : strtod(text, &end);
    const bool overflows = errno == ERANGE && isinf(*out);
    const bool is_number = end > text && !*end;
    if (text != usual) {
        free(text);
    }
    if (!is_number) {
        return refuse(why, "'%.*s' is not a number", TOKEN_SHOWN(word));
    }
    return !overflows || real_fail_too_large(word, type, why);
}
