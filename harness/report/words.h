/* Lists of strings, and the little else that the report does with text. */
#pragma once

#include <stddef.h>

typedef struct {
    char **items;
    size_t count;
} words;

/* Appends allocated text, which the list then owns. */
void words_take(words *list, char *text);

/* The position of `text`, or the number of items if it is not there. */
size_t words_find(const words *list, const char *text);

/* Appends a copy of `text` unless the list holds it already. Returns its position. */
size_t words_include(words *list, const char *text);

/* The caller frees the result. */
char *words_join(const words *list, const char *separator);

void words_free(words *list);

/* Turns line breaks and other control characters into spaces, in place. Returns `text`. */
char *one_line(char *text);
