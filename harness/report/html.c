#include "report/markup.h"

#include <ctype.h>

static const escape ESCAPES[] = {
    {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {0}};

static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n<title>assay report</title>\n"
    "<style>\n"
    "body { margin: 2em; font: 15px/1.4 sans-serif; color: #222; background: white }\n"
    "nav a { margin-right: 1em }\n"
    "div { overflow-x: auto }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: 0.15em 0.7em; white-space: nowrap; border-bottom: 1px solid #ddd }\n"
    "th { vertical-align: top } th small { display: block; font-weight: normal }\n"
    ".l { text-align: left } .r { text-align: right }\n"
    "figure { display: inline-block; margin: 1em 1em 0 0; vertical-align: top }\n"
    "img { width: 36em; max-width: 100% }\n"
    "</style>\n<h1>assay report</h1>\n";

static void put(FILE *out, const char *before, const char *text, const char *after)
{
    markup_put(out, ESCAPES, before, text, after);
}

/* A file's name as a relative address. */
static void put_address(FILE *out, const char *before, const char *name, const char *after)
{
    fputs(before, out);
    for (const char *c = name; *c; c++) {
        fprintf(out, isalnum((unsigned char)*c) || strchr("-._", *c) ? "%c" : "%%%02X",
                (unsigned char)*c);
    }
    fputs(after, out);
}

static void put_paragraph(FILE *out, const string_list *lines)
{
    markup_put_list(out, ESCAPES, lines, lines->count, "<p>", "\n<br>", "</p>\n");
}

static void put_table(FILE *out, const report_table *t)
{
    const size_t columns = t->headings.count;
    fputs("<div><table>\n<tr>", out);
    for (size_t i = 0; i < columns; i++) {
        fprintf(out, "<th class=\"%c\">", i < t->text_columns ? 'l' : 'r');
        put(out, "", t->headings.items[i], "");
        put(out, "<small>", t->threads.items[i], "</small>");
    }
    for (size_t first = 0; first < t->body.count; first += columns) {
        fputs("\n<tr>", out);
        for (size_t i = 0; i < columns; i++) {
            fprintf(out, "<td class=\"%c\">", i < t->text_columns ? 'l' : 'r');
            put(out, "", t->body.items[first + i], "");
        }
    }
    fputs("\n</table></div>\n", out);
}

static void put_figure(FILE *out, const figure *f)
{
    put_address(out, "<figure><img loading=\"lazy\" src=\"", f->name, ".svg\"");
    put(out, " alt=\"", f->name, "\">\n<figcaption>");
    put_address(out, "<a href=\"", f->name, ".pdf\">PDF</a> ");
    put_address(out, "<a href=\"", f->name, ".png\">PNG</a></figcaption></figure>\n");
}

/* Figures of one size say no more than the table, so they are folded away. */
static void put_figures(FILE *out, const report_table *t, const figure_list *figures, bool one_size)
{
    size_t shown = 0;
    for (size_t i = 0; i < figures->count; i++) {
        const figure *f = &figures->items[i];
        if (f->one_size == one_size && !strcmp(f->subject, t->name)) {
            if (shown++ == 0 && one_size) {
                fputs("<details><summary>Figures of one size</summary>\n", out);
            }
            put_figure(out, f);
        }
    }
    fputs(shown && one_size ? "</details>\n" : "", out);
}

void html_print(FILE *out, const report_table *tables, size_t count, const figure_list *figures)
{
    fprintf(out, "%s<nav>\n", HEAD);
    for (const report_table *t = tables; t < tables + count; t++) {
        put_address(out, "<a href=\"#", t->name, "\">");
        put(out, "", t->name, "</a>\n");
    }
    fputs("</nav>\n", out);
    for (const report_table *t = tables; t < tables + count; t++) {
        put(out, "<h2 id=\"", t->name, "\">");
        put(out, "", t->title, "</h2>\n");
        put_paragraph(out, &t->captions);
        put_table(out, t);
        put_paragraph(out, &t->notes);
        put_address(out, "<p><a href=\"", t->name, ".md\">Markdown</a> ");
        put_address(out, "<a href=\"", t->name, ".tex\">LaTeX</a></p>\n");
        put_figures(out, t, figures, false);
        put_figures(out, t, figures, true);
    }
    fputs("</html>\n", out);
}
