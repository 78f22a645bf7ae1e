#pragma once

/* Puts a question mark for each byte that is not part of a UTF-8 character, and returns `text`. */
char *utf8_make_valid(char *text);

/* A valid copy in which line breaks and other control characters are spaces. The caller frees it.
 */
char *utf8_one_line(const char *text);
