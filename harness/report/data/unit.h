/* Units with prefixes, such as µs and GFLOP/s. */
#pragma once

#include <stdbool.h>

typedef struct {
    char text[96];
    double size; /* in the base unit */
} unit;

unit unit_base(const char *base);

/* Reads a multiple of the base unit. A multiply-add may also be counted as two FLOP or OP. */
bool unit_parse(unit *out, const char *text, const char *base);

/* The multiple in which this value lies from 1 to 1000. */
unit unit_for(double value, const char *base);

/* The multiple in which the geometric middle of these values has few digits. */
unit unit_for_range(double least, double most, const char *base);
