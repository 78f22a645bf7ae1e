/* A growing list of strings, which it owns. All zeros is the empty list. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char **items; /* NULL follows the last */
    size_t count;
} string_list;

/* Appends allocated text, or a copy. */
void strings_take(string_list *list, char *text);
void strings_add(string_list *list, const char *text);
void strings_add_all(string_list *list, const string_list *more);

/* Appends a copy unless the text is there already, and says whether it did. */
bool strings_include(string_list *list, const char *text);
void strings_include_all(string_list *list, const string_list *more);

/* The same for allocated text, which it takes over. Returns its position. */
size_t strings_take_once(string_list *list, char *text);

/* The first position of the text, or the count if it is not there. */
size_t strings_find(const string_list *list, const char *text);
bool strings_has(const string_list *list, const char *text);

/* Frees the list, and returns its items as one string, for the caller to free. */
char *strings_join(string_list *list, const char *separator);

void strings_free(string_list *list);
