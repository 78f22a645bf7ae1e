#include "report/words.h"

#include "support/memory.h"

#include <ctype.h>
#include <stdlib.h>

void words_take(words *list, char *text)
{
    list->cells = grow(list->cells, list->count, sizeof *list->cells);
    list->cells[list->count++] = text;
}

size_t words_place(words *list, const char *text)
{
    record_include(list, text);
    return record_find(list, text);
}

char *words_join(const words *list, const char *separator)
{
    char *text = allocate(1, 1);
    for (size_t i = 0; i < list->count; i++) {
        char *longer = format_text("%s%s%s", text, i ? separator : "", list->cells[i]);
        free(text);
        text = longer;
    }
    return text;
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
