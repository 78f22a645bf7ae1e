#include "report/markup.h"

#include "support/memory.h"
#include "support/utf8.h"

void markup_put(FILE *out, const escape *escapes, const char *before, const char *text,
                const char *after)
{
    AUTO_FREE char *line = utf8_one_line(text);
    fputs(before, out);
    for (const char *rest = line; *rest;) {
        const escape *match = escapes;
        while (match->text && strncmp(rest, match->text, strlen(match->text)) != 0) {
            match++;
        }
        if (match->text) {
            fputs(match->spelling, out);
            rest += strlen(match->text);
        } else {
            fputc(*rest++, out);
        }
    }
    fputs(after, out);
}

void markup_put_list(FILE *out, const escape *escapes, const string_list *list, size_t length,
                     const char *before, const char *between, const char *after)
{
    for (size_t i = 0; i < list->count; i++) {
        markup_put(out, escapes, i % length ? between : before, list->items[i],
                   (i + 1) % length ? "" : after);
    }
}
