#include "report/markup/markup.h"

#include "support/memory.h"
#include "support/numbers.h"

/* A user's text must not run as a formula in a spreadsheet. */
static char *as_cell(const char *text, const char *below)
{
    double number = 0;
    const bool is_formula = table_looks_like_formula(text) && !parse_real(text, &number);
    return format_text(*below ? "%s%s (%s)" : "%s%s%s", is_formula ? "'" : "", text, below);
}

static void put_line(FILE *out, char *const *texts, char *const *below, size_t count)
{
    string_list cells = {0};
    for (size_t i = 0; i < count; i++) {
        strings_take(&cells, as_cell(texts[i], below ? below[i] : ""));
    }
    table_put_line(out, cells);
}

void csv_print(FILE *out, const report_table *t)
{
    const size_t columns = t->headings.count;
    put_line(out, t->headings.items, t->subheadings.items, columns);
    for (size_t first = 0; first < t->body.count; first += columns) {
        put_line(out, t->body.items + first, NULL, columns);
    }
}
