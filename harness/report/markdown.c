#include "report/markdown.h"

#include <stdio.h>
#include <string.h>

/* Writes `text` so that none of it is taken for markup, between two pieces that are. */
static void put(FILE *out, const char *before, const char *text, const char *after)
{
    fputs(before, out);
    for (; *text; text++) {
        if (strchr("\\`*_[]<>|&~#$", *text)) {
            fputc('\\', out);
        }
        fputc(*text, out);
    }
    fputs(after, out);
}

static void put_list(FILE *out, const words *items)
{
    for (size_t i = 0; i < items->count; i++) {
        put(out, i ? "- " : "\n- ", items->items[i], "\n");
    }
}

static void put_table(FILE *out, const summary *sheet)
{
    const size_t columns = sheet->headings.count;
    for (size_t i = 0; i < columns; i++) {
        put(out, i ? "| " : "\n| ", sheet->headings.items[i], " ");
        if (*sheet->threads.items[i]) {
            put(out, "(", sheet->threads.items[i], ") ");
        }
    }
    fputs("|\n", out);
    for (size_t i = 0; i < columns; i++) {
        fputs("|--:", out);
    }
    fputs("|\n", out);
    for (size_t i = 0; i < sheet->cells.count; i += columns) {
        for (size_t column = 0; column < columns; column++) {
            put(out, "| ", sheet->cells.items[i + column], " ");
        }
        fputs("|\n", out);
    }
}

bool markdown_write(const char *path, const summary *sheet, failure *why)
{
    FILE *out = fopen(path, "w");
    if (!out) {
        return fail_errno(why, path);
    }
    put(out, "# ", sheet->title, "\n");
    put_list(out, &sheet->captions);
    put_table(out, sheet);
    put_list(out, &sheet->reasons);
    const bool written = !ferror(out);
    return (fclose(out) == 0 && written) || fail_errno(why, path);
}
