#include "report/markup/markup.h"

#include "report/draw/text.h"
#include "support/memory.h"
#include "support/utf8.h"

/* More would push the table off the screen. The Markdown file has them all. */
enum { MOST_NOTES = 10 };

static const escape NO_ESCAPES[] = {{0}};

static size_t printed_width(const char *text)
{
    AUTO_FREE char *line = utf8_one_line(text);
    return count_characters(line);
}

static void widen(size_t *widths, size_t columns, const string_list *cells)
{
    for (size_t i = 0; i < cells->count; i++) {
        const size_t width = printed_width(cells->items[i]);
        if (width > widths[i % columns]) {
            widths[i % columns] = width;
        }
    }
}

/* Padding waits for the next text, so no line ends in spaces and an empty one is not printed. */
static void print_lines(FILE *out, const size_t *widths, size_t columns, const string_list *cells)
{
    for (size_t start = 0; start < cells->count; start += columns) {
        size_t padding = 0;
        bool printed = false;
        for (size_t i = 0; i < columns; i++) {
            const char *text = cells->items[start + i];
            padding += (i ? 2 : 0) + widths[i] - printed_width(text);
            if (*text) {
                fprintf(out, "%*s", (int)padding, "");
                markup_put(out, NO_ESCAPES, "", text, "");
                padding = 0;
                printed = true;
            }
        }
        fputs(printed ? "\n" : "", out);
    }
}

void terminal_print(FILE *out, const report_table *t)
{
    markup_put(out, NO_ESCAPES, "", t->title, "\n");
    markup_put_list(out, NO_ESCAPES, &t->captions, 1, "", "", "\n");
    fputc('\n', out);

    const string_list *parts[] = {&t->headings, &t->subheadings, &t->body, NULL};
    const size_t columns = t->headings.count;
    AUTO_FREE size_t *widths = allocate(columns, sizeof *widths);
    for (size_t i = 0; parts[i]; i++) {
        widen(widths, columns, parts[i]);
    }
    for (size_t i = 0; parts[i]; i++) {
        print_lines(out, widths, columns, parts[i]);
    }

    for (size_t i = 0; i < t->notes.count && i < MOST_NOTES; i++) {
        markup_put(out, NO_ESCAPES, i ? "" : "\n", t->notes.items[i], "\n");
    }
    if (t->notes.count > MOST_NOTES) {
        fprintf(out, "and %zu more in the Markdown table\n", t->notes.count - MOST_NOTES);
    }
    fputc('\n', out);
}
