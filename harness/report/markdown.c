#include "report/markdown.h"

#include "report/markup.h"

static const escape ESCAPES[] = {
    {"\\", "\\\\"}, {"`", "\\`"}, {"*", "\\*"}, {"_", "\\_"}, {"[", "\\["},
    {"]", "\\]"},   {"<", "\\<"}, {">", "\\>"}, {"|", "\\|"}, {"&", "\\&"},
    {"~", "\\~"},   {"#", "\\#"}, {"$", "\\$"}, {0},
};

static void put(FILE *out, const char *before, const char *text, const char *after)
{
    markup_put(out, ESCAPES, before, text, after);
}

static void put_list(FILE *out, const words *items)
{
    for (size_t i = 0; i < items->count; i++) {
        put(out, i ? "- " : "\n- ", items->cells[i], "\n");
    }
}

static void put_table(FILE *out, const sheet *page)
{
    const size_t columns = page->headings.count;
    for (size_t i = 0; i < columns; i++) {
        put(out, i ? "| " : "\n| ", page->headings.cells[i], " ");
        if (*page->threads.cells[i]) {
            put(out, "(", page->threads.cells[i], ") ");
        }
    }
    fputs("|\n", out);
    for (size_t i = 0; i < columns; i++) {
        fputs(sheet_side(page, i) == 'l' ? "|---" : "|--:", out);
    }
    fputs("|\n", out);
    for (size_t first = 0; first < page->body.count; first += columns) {
        for (size_t i = 0; i < columns; i++) {
            put(out, "| ", page->body.cells[first + i], " ");
        }
        fputs("|\n", out);
    }
}

void markdown_print(FILE *out, const sheet *page)
{
    put(out, "# ", page->title, "\n");
    put_list(out, &page->captions);
    put_table(out, page);
    put_list(out, &page->notes);
}
