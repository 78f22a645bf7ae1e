/* Numbers as text. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A whole number in decimal, or in hexadecimal after "0x", and nothing else. */
bool parse_integer(const char *text, int64_t *value);
bool parse_real(const char *text, double *value);

enum { REAL_TEXT_SIZE = 32 };

/* Writes a finite or infinite number in few digits that read back exactly, as a float
 * if `single`. */
void format_real(char *text, double value, bool single);
