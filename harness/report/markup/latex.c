#include "report/markup/markup.h"

/* These are all in the outline fonts of the smallest TeX Live. Its \$, \_ and \textmu are not, and
 * would bring in bitmaps. */
static const escape ESCAPES[] = {
    {"\\", "\\texttt{\\char92}"},
    {"{", "\\texttt{\\char123}"},
    {"}", "\\texttt{\\char125}"},
    {"_", "\\texttt{\\char95}"},
    {"^", "\\texttt{\\char94}"},
    {"~", "\\texttt{\\char126}"},
    {"\"", "\\texttt{\\char34}"},
    {"$", "{\\char36}"},
    {"#", "\\#"},
    {"%", "\\%"},
    {"&", "\\&"},
    {"<", "\\textless{}"},
    {">", "\\textgreater{}"},
    {"|", "\\ensuremath{|}"},
    {"[", "{[}"}, /* neither may follow \\ */
    {"*", "{*}"},
    {"`", "{}`{}"}, /* nor may these join in a ligature */
    {"--", "-{}-{}"},
    {"µ", "\\ensuremath{\\mu}"},
    {"×", "\\ensuremath{\\times}"},
    {" ± ", "\\,\\ensuremath{\\pm}\\,"},
    {"⁻", "\\ensuremath{{}^-}"},
    {"¹", "\\ensuremath{{}^1}"},
    {"²", "\\ensuremath{{}^2}"},
    {"³", "\\ensuremath{{}^3}"},
    {"⁵", "\\ensuremath{{}^5}"},
    {"⁶", "\\ensuremath{{}^6}"},
    {"⁹", "\\ensuremath{{}^9}"},
    {"·", "\\ensuremath{\\cdot}"},
    {"ε", "\\ensuremath{\\varepsilon}"},
    {"κ", "\\ensuremath{\\kappa}"},
    {"‖", "\\ensuremath{\\|}"},
    {"₁", "\\ensuremath{{}_1}"},
    {0},
};

static void put_lines(FILE *out, const string_list *cells, size_t columns)
{
    markup_put_list(out, ESCAPES, cells, columns, "", " & ", " \\\\\n");
}

typedef struct {
    const char *top, *middle, *bottom;
} rules;

static void put_tabular(FILE *out, const report_table *t, rules with)
{
    const size_t columns = t->headings.count;
    bool has_subheadings = false;
    fputs("\\begin{tabular}{", out);
    for (size_t i = 0; i < columns; i++) {
        fputc(i < t->text_columns ? 'l' : 'r', out);
        has_subheadings |= *t->subheadings.items[i] != '\0';
    }
    fprintf(out, "}\n%s\n", with.top);
    put_lines(out, &t->headings, columns);
    if (has_subheadings) {
        put_lines(out, &t->subheadings, columns);
    }
    for (size_t first = 0; first < t->body.count; first += columns) {
        if (first == 0 || (t->has_footer && first + columns == t->body.count)) {
            fprintf(out, "%s\n", with.middle);
        }
        markup_put_line(out, ESCAPES, t, first,
                        (line_markup){"", " & ", " \\\\\n", "\\textbf{", "}"});
    }
    fprintf(out, "%s\n\\end{tabular}", with.bottom);
}

/* The title is left to the document's caption. */
void latex_print(FILE *out, const report_table *t)
{
    markup_put(out, ESCAPES, "% ", t->title, "\n");
    put_tabular(out, t, (rules){"\\hline", "\\hline", "\\hline"});
    fputs("\n\\par\\smallskip\n", out);
    markup_put_list(out, ESCAPES, &t->captions, 1, "\\par\\noindent ", "", "\n");
    markup_put_list(out, ESCAPES, &t->notes, 1, "\\par\\noindent ", "", "\n");
}

void booktabs_print(FILE *out, const report_table *t)
{
    markup_put_list(out, ESCAPES, &t->captions, 1, "% ", "", "\n");
    markup_put_list(out, ESCAPES, &t->notes, 1, "% ", "", "\n");
    put_tabular(out, t, (rules){"\\toprule", "\\midrule", "\\bottomrule"});
    fputs("%\n", out);
}

/* A document looks rows and facts up by these, so they are not spelt for print. */
static bool is_plain(const char *text)
{
    return !text[strspn(text,
                        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-._")];
}

static void put_row(FILE *out, const char *problem, const data_row *row)
{
    markup_put(out, ESCAPES, "\\assayrow{", problem, "}");
    markup_put(out, ESCAPES, "{", row->variant, "}{ ");
    for (char **column = row->stored->csv->header.items; *column; column++) {
        const char *value = row_text(row, *column);
        if (*value && is_plain(*column) && is_plain(value)) {
            fprintf(out, "%s=%s ", *column, value);
        }
    }
    fputs("}\n", out);
}

static void put_facts(FILE *out, const report_folder *folder)
{
    json_auto_t *facts = facts_of(folder);
    FOR_EACH_MEMBER (name, facts) {
        if (is_plain(name)) {
            fprintf(out, "\\assayfact{%s}", name);
            markup_put(out, ESCAPES, "{", member_text(facts, name), "}\n");
        }
    }
}

/* A problem comes whole from the first folder that has rows of it, so that a document cannot divide
 * one machine's time by another's. */
void latex_print_values(FILE *out, const report_data *all)
{
    for (const report_folder *folder = all->folders; folder < all->folders + all->folder_count;
         folder++) {
        markup_put(out, ESCAPES, "\\assayfolder{", folder->label, "}\n");
        put_facts(out, folder);
        for (const dataset *data = all->problems; data < all->problems + all->problem_count;
             data++) {
            FOR_EACH_ROW (row, data->rows) {
                if (row->folder == folder && data->rows.items[0]->folder == folder) {
                    put_row(out, data->problem, row);
                }
            }
        }
    }
}
