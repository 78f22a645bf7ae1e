/* How much room text takes, in inches, at a font size in points. */
#pragma once

/* An estimate for DejaVu Sans, which is wider than most. A power such as 2^{20} counts as it is
 * printed. */
double text_width(const char *text, double font_size);

/* gnuplot measures a legend in these. */
double digit_width(double font_size);

double line_height(double font_size);
