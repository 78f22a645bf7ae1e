#include "report/latex.h"

#include "report/markup.h"

#include <stdbool.h>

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
    {"·", "\\ensuremath{\\cdot}"},
    {"ε", "\\ensuremath{\\varepsilon}"},
    {"κ", "\\ensuremath{\\kappa}"},
    {"‖", "\\ensuremath{\\|}"},
    {"₁", "\\ensuremath{{}_1}"},
    {0},
};

void latex_put(FILE *out, const char *before, const char *text, const char *after)
{
    markup_put(out, ESCAPES, before, text, after);
}

static void put_lines(FILE *out, const words *list, size_t columns)
{
    for (size_t first = 0; first < list->count; first += columns) {
        for (size_t i = 0; i < columns; i++) {
            latex_put(out, i ? " & " : "", list->cells[first + i], "");
        }
        fputs(" \\\\\n", out);
    }
}

static void put_paragraphs(FILE *out, const words *items)
{
    for (size_t i = 0; i < items->count; i++) {
        latex_put(out, "\\par\\noindent ", items->cells[i], "\n");
    }
}

void latex_print(FILE *out, const sheet *page)
{
    const size_t columns = page->headings.count;
    bool has_threads = false;
    latex_put(out, "% ", page->title, "\n\\begin{tabular}{");
    for (size_t i = 0; i < columns; i++) {
        fputc(sheet_side(page, i), out);
        has_threads |= *page->threads.cells[i] != '\0';
    }
    fputs("}\n\\hline\n", out);
    put_lines(out, &page->headings, columns);
    if (has_threads) {
        put_lines(out, &page->threads, columns);
    }
    fputs("\\hline\n", out);
    put_lines(out, &page->body, columns);
    fputs("\\hline\n\\end{tabular}\n\\par\\smallskip\n", out);
    put_paragraphs(out, &page->captions);
    put_paragraphs(out, &page->notes);
}
