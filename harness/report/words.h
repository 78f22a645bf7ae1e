/* Lists of strings, and the little else that the report does with text. */
#pragma once

#include "results/table.h"

/* The functions named record_ serve for these too. */
typedef table_record words;

/* Appends allocated text, which the list then owns. */
void words_take(words *list, char *text);

/* Appends a copy of `text` unless the list holds it already. Returns its position. */
size_t words_place(words *list, const char *text);

/* Frees the list, and returns its words on one line, for the caller to free. */
char *words_into_line(words *list, const char *separator);

/* Turns line breaks and other control characters into spaces, in place. Returns `text`. */
char *one_line(char *text);

/* The same on a copy, which the caller frees. */
char *one_line_copy(const char *text);
