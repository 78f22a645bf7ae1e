#include "support/string_list.h"

#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

void strings_take(string_list *list, char *text)
{
    list->items = grow(list->items, list->count + 1, sizeof *list->items);
    list->items[list->count++] = text;
    list->items[list->count] = NULL;
}

void strings_add(string_list *list, const char *text)
{
    strings_take(list, append_texts(NULL, text, NULL));
}

void strings_add_all(string_list *list, const string_list *more)
{
    for (size_t i = 0; i < more->count; i++) {
        strings_add(list, more->items[i]);
    }
}

bool strings_include(string_list *list, const char *text)
{
    const bool is_new = !strings_has(list, text);
    if (is_new) {
        strings_add(list, text);
    }
    return is_new;
}

void strings_include_all(string_list *list, const string_list *more)
{
    for (size_t i = 0; i < more->count; i++) {
        strings_include(list, more->items[i]);
    }
}

size_t strings_take_once(string_list *list, char *text)
{
    const size_t position = strings_find(list, text);
    if (position < list->count) {
        free(text);
    } else {
        strings_take(list, text);
    }
    return position;
}

size_t strings_find(const string_list *list, const char *text)
{
    size_t position = 0;
    while (position < list->count && strcmp(list->items[position], text) != 0) {
        position++;
    }
    return position;
}

bool strings_has(const string_list *list, const char *text)
{
    return strings_find(list, text) < list->count;
}

char *strings_join(string_list *list, const char *separator)
{
    char *text = allocate(1, 1);
    for (size_t i = 0; i < list->count; i++) {
        text = extend_text(text, "%s%s", i ? separator : "", list->items[i]);
    }
    strings_free(list);
    return text;
}

void strings_free(string_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i]);
    }
    free(list->items);
}
