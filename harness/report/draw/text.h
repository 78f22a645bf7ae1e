/* How much room text takes, in inches, at a font size in points. */
#pragma once

#include <stddef.h>

/* Not bytes: the text is UTF-8. */
size_t count_characters(const char *text);

/* An estimate for DejaVu Sans, which is wider than most. A power such as 2^{20} counts as it is
 * printed. */
double text_width(const char *text, double font_size);

/* gnuplot measures a legend in these. */
double digit_width(double font_size);

double line_height(double font_size);
