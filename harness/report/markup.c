#include "report/markup.h"

#include <string.h>

void markup_put(FILE *out, const escape *escapes, const char *before, const char *text,
                const char *after)
{
    fputs(before, out);
    while (*text) {
        const escape *match = escapes;
        while (match->text && strncmp(text, match->text, strlen(match->text)) != 0) {
            match++;
        }
        if (match->text) {
            fputs(match->spelling, out);
            text += strlen(match->text);
        } else {
            fputc(*text++, out);
        }
    }
    fputs(after, out);
}
