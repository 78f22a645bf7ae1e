/* Lists of strings, and the little else that the report does with text. */
#pragma once

#include "results/table.h"

/* The functions named record_ serve for these too. */
typedef table_record words;

/* Appends allocated text, which the list then owns. */
void words_take(words *list, char *text);

/* Appends a copy of `text` unless the list holds it already. Returns its position. */
size_t words_place(words *list, const char *text);

/* The caller frees the result. */
char *words_join(const words *list, const char *separator);

/* Turns line breaks and other control characters into spaces, in place. Returns `text`. */
char *one_line(char *text);
