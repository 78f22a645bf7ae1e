#include "report/aligned.h"

#include "support/memory.h"

#include <stdbool.h>
#include <stdlib.h>

/* More would push the table off the screen. The Markdown file has them all. */
enum { MOST_REASONS = 10 };

/* The number of UTF-8 characters. */
static size_t text_width(const char *text)
{
    size_t width = 0;
    for (; *text; text++) {
        width += (*text & 0xC0) != 0x80;
    }
    return width;
}

static void widen(size_t *widths, size_t columns, const words *cells)
{
    for (size_t i = 0; i < cells->count; i++) {
        const size_t width = text_width(cells->cells[i]);
        if (width > widths[i % columns]) {
            widths[i % columns] = width;
        }
    }
}

/* Padding waits for the next text, so no line ends in spaces and an empty one is not printed. */
static void print_lines(FILE *out, const size_t *widths, size_t columns, const words *cells)
{
    for (size_t start = 0; start < cells->count; start += columns) {
        size_t padding = 0;
        bool printed = false;
        for (size_t i = 0; i < columns; i++) {
            const char *text = cells->cells[start + i];
            padding += (i ? 2 : 0) + widths[i] - text_width(text);
            if (*text) {
                fprintf(out, "%*s%s", (int)padding, "", text);
                padding = 0;
                printed = true;
            }
        }
        fputs(printed ? "\n" : "", out);
    }
}

void aligned_print(FILE *out, const sheet *page)
{
    fprintf(out, "%s\n", page->title);
    for (size_t i = 0; i < page->captions.count; i++) {
        fprintf(out, "%s\n", page->captions.cells[i]);
    }
    fputc('\n', out);

    const words *parts[] = {&page->headings, &page->threads, &page->body, NULL};
    const size_t columns = page->headings.count;
    size_t *widths = allocate(columns, sizeof *widths);
    for (size_t i = 0; parts[i]; i++) {
        widen(widths, columns, parts[i]);
    }
    for (size_t i = 0; parts[i]; i++) {
        print_lines(out, widths, columns, parts[i]);
    }
    free(widths);

    for (size_t i = 0; i < page->notes.count && i < MOST_REASONS; i++) {
        fprintf(out, "%s%s\n", i ? "" : "\n", page->notes.cells[i]);
    }
    if (page->notes.count > MOST_REASONS) {
        fprintf(out, "and %zu more in the Markdown table\n", page->notes.count - MOST_REASONS);
    }
    fputc('\n', out);
}
