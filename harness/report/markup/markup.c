#include "report/markup/markup.h"

#include "support/memory.h"
#include "support/prefix.h"
#include "support/utf8.h"

void markup_put(FILE *out, const escape *escapes, const char *before, const char *text,
                const char *after)
{
    AUTO_FREE char *line = utf8_one_line(text);
    fputs(before, out);
    for (const char *rest = line; *rest;) {
        const escape *match = escapes;
        while (match->text && !starts_with(rest, match->text)) {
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

void markup_put_line(FILE *out, const escape *escapes, const report_table *t, size_t first,
                     line_markup with)
{
    for (size_t i = first; i < first + t->headings.count; i++) {
        const bool is_bold = t->is_bold && t->is_bold[i];
        fputs(i > first ? with.between : with.before, out);
        markup_put(out, escapes, is_bold ? with.open : "", t->body.items[i],
                   is_bold ? with.close : "");
    }
    fputs(with.after, out);
}
