#include "report/markup/markup.h"

static const escape ESCAPES[] = {
    {"\\", "\\\\"}, {"`", "\\`"}, {"*", "\\*"}, {"_", "\\_"}, {"[", "\\["},
    {"]", "\\]"},   {"<", "\\<"}, {">", "\\>"}, {"|", "\\|"}, {"&", "\\&"},
    {"~", "\\~"},   {"#", "\\#"}, {"$", "\\$"}, {0},
};

void markdown_print(FILE *out, const report_table *t)
{
    const size_t columns = t->headings.count;
    if (t->title) {
        markup_put(out, ESCAPES, "# ", t->title, "\n");
    }
    markup_put_list(out, ESCAPES, &t->captions, t->captions.count, t->title ? "\n- " : "", "\n- ",
                    "\n");
    for (size_t i = 0; i < columns; i++) {
        markup_put(out, ESCAPES, i ? "| " : "\n| ", t->headings.items[i], " ");
        if (*t->subheadings.items[i]) {
            markup_put(out, ESCAPES, "(", t->subheadings.items[i], ") ");
        }
    }
    fputs("|\n", out);
    for (size_t i = 0; i < columns; i++) {
        fputs(i < t->text_columns ? "|---" : "|--:", out);
    }
    fputs("|\n", out);
    for (size_t first = 0; first < t->body.count; first += columns) {
        markup_put_line(out, ESCAPES, t, first, (line_markup){"| ", " | ", " |\n", "**", "**"});
    }
    markup_put_list(out, ESCAPES, &t->notes, t->notes.count, "\n- ", "\n- ", "\n");
}
