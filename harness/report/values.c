#include "report/values.h"

#include "report/facts.h"
#include "report/latex.h"

#include <string.h>

/* A document looks rows and facts up by these, so they are not spelt for print. */
static bool is_plain(const char *word)
{
    return !word[strspn(word,
                        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-._")];
}

static void print_row(FILE *out, const char *problem, const dataset_row *row)
{
    latex_put(out, "\\assayrow{", problem, "}");
    latex_put(out, "{", row->variant, "}{ ");
    for (size_t i = 0; i < row->csv->header.count; i++) {
        const char *column = row->csv->header.cells[i];
        const char *value = dataset_text(row, column);
        if (*value && is_plain(column) && is_plain(value)) {
            fprintf(out, "%s=%s ", column, value);
        }
    }
    fputs("}\n", out);
}

static void print_facts(FILE *out, const source *folder)
{
    facts known = facts_of(folder);
    for (size_t i = 0; i < known.names.count; i++) {
        if (is_plain(known.names.cells[i])) {
            fprintf(out, "\\assayfact{%s}", known.names.cells[i]);
            latex_put(out, "{", known.values.cells[i], "}\n");
        }
    }
    facts_free(&known);
}

/* A problem comes whole from one folder, so that a document cannot divide one machine's time by
 * another's. */
static const source *supplier_of(const corpus *all, const char *problem)
{
    const source *folder = all->folders;
    while (record_find(&folder->problems, problem) == folder->problems.count) {
        folder++;
    }
    return folder;
}

void values_print(FILE *out, const corpus *all)
{
    for (const source *folder = all->folders; folder < all->folders + all->folder_count; folder++) {
        latex_put(out, "\\assayfolder{", folder->label, "}\n");
        print_facts(out, folder);
        for (size_t p = 0; p < all->problem_count; p++) {
            const dataset *data = all->layouts[p].data;
            if (supplier_of(all, data->problem) != folder) {
                continue;
            }
            for (const dataset_row *row = data->rows; row < data->rows + data->row_count; row++) {
                if (row->folder == folder && grid_shows(&all->layouts[p], row)) {
                    print_row(out, data->problem, row);
                }
            }
        }
    }
}
