#include "report/words.h"

#include "support/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

void words_take(words *list, char *text)
{
    list->items = grow(list->items, list->count, sizeof *list->items);
    list->items[list->count++] = text;
}

size_t words_find(const words *list, const char *text)
{
    size_t at = 0;
    while (at < list->count && strcmp(list->items[at], text) != 0) {
        at++;
    }
    return at;
}

size_t words_include(words *list, const char *text)
{
    const size_t at = words_find(list, text);
    if (at == list->count) {
        words_take(list, format_text("%s", text));
    }
    return at;
}

char *words_join(const words *list, const char *separator)
{
    char *text = allocate(1, 1);
    for (size_t i = 0; i < list->count; i++) {
        char *longer = format_text("%s%s%s", text, i ? separator : "", list->items[i]);
        free(text);
        text = longer;
    }
    return text;
}

void words_free(words *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i]);
    }
    free(list->items);
}

char *one_line(char *text)
{
    for (char *c = text; *c; c++) {
        if (iscntrl((unsigned char)*c)) {
            *c = ' ';
        }
    }
    return text;
}
