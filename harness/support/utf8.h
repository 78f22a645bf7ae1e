#pragma once

#include <stddef.h>

/* The bytes of the byte-order mark at the start of the text, or 0 if it has none. */
size_t utf8_mark_length(const char *text);

/* Puts a question mark for each byte that is not part of a UTF-8 character, and returns `text`. */
char *utf8_make_valid(char *text);

/* A valid copy in which line breaks and other control characters are spaces. The caller frees it.
 */
char *utf8_one_line(const char *text);
