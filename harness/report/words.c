#include "report/words.h"

#include "support/memory.h"
#include "support/utf8.h"

#include <ctype.h>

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

char *words_into_line(words *list, const char *separator)
{
    char *text = allocate(1, 1);
    for (size_t i = 0; i < list->count; i++) {
        text = extend_text(text, "%s%s", i ? separator : "", list->cells[i]);
    }
    record_free(list);
    return one_line(text);
}

char *one_line(char *text)
{
    for (char *c = text; *c; c++) {
        if (iscntrl((unsigned char)*c)) {
            *c = ' ';
        }
    }
    return utf8_make_valid(text);
}

char *one_line_copy(const char *text)
{
    return one_line(format_text("%s", text));
}
