#include "report/draw/text.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

static const double POINTS_AN_INCH = 72;

/* In UTF-8. */
static bool continues_a_character(unsigned char byte)
{
    return (byte & 0xC0) == 0x80;
}

size_t count_characters(const char *text)
{
    size_t count = 0;
    for (const char *c = text; *c; c++) {
        count += !continues_a_character((unsigned char)*c);
    }
    return count;
}

/* In ems. */
static double letter_width(unsigned char byte)
{
    return continues_a_character(byte) || strchr("^{}", byte) ? 0
           : strchr(" ',./:;IJijl|", byte)                    ? 0.31
           : strchr("()-[]frt", byte)                         ? 0.39
           : strchr("#%&+<=>@MWmw", byte)                     ? 0.92
           : isupper(byte) || byte > 0x7F                     ? 0.71
                                                              : 0.63;
}

double text_width(const char *text, double font_size)
{
    double ems = 0;
    for (const char *c = text; *c; c++) {
        ems += letter_width((unsigned char)*c);
    }
    return ems * font_size / POINTS_AN_INCH;
}

double digit_width(double font_size)
{
    return text_width("0", font_size);
}

double line_height(double font_size)
{
    return 1.44 * font_size / POINTS_AN_INCH;
}
