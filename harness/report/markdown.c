#include "report/markup.h"

static const escape ESCAPES[] = {
    {"\\", "\\\\"}, {"`", "\\`"}, {"*", "\\*"}, {"_", "\\_"}, {"[", "\\["},
    {"]", "\\]"},   {"<", "\\<"}, {">", "\\>"}, {"|", "\\|"}, {"&", "\\&"},
    {"~", "\\~"},   {"#", "\\#"}, {"$", "\\$"}, {0},
};

void markdown_print(FILE *out, const report_table *t)
{
    const size_t columns = t->headings.count;
    markup_put(out, ESCAPES, "# ", t->title, "\n");
    markup_put_list(out, ESCAPES, &t->captions, t->captions.count, "\n- ", "\n- ", "\n");
    for (size_t i = 0; i < columns; i++) {
        markup_put(out, ESCAPES, i ? "| " : "\n| ", t->headings.items[i], " ");
        if (*t->threads.items[i]) {
            markup_put(out, ESCAPES, "(", t->threads.items[i], ") ");
        }
    }
    fputs("|\n", out);
    for (size_t i = 0; i < columns; i++) {
        fputs(i < t->text_columns ? "|---" : "|--:", out);
    }
    fputs("|\n", out);
    markup_put_list(out, ESCAPES, &t->body, columns, "| ", " | ", " |\n");
    markup_put_list(out, ESCAPES, &t->notes, t->notes.count, "\n- ", "\n- ", "\n");
}
