#include "report/markup/markup.h"

#include "support/memory.h"

#include <ctype.h>

/* A longer table is folded away, so that the page can be scrolled through. */
enum { MOST_OPEN_LINES = 40 };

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
        put(out, "<small>", t->subheadings.items[i], "</small>");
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

static void put_figure(FILE *out, const char *folder, const figure *f)
{
    AUTO_FREE char *image = format_text("<figure><img loading=\"lazy\" src=\"%s", folder);
    AUTO_FREE char *link = format_text("<a href=\"%s", folder);
    put_address(out, image, f->name, ".svg\"");
    put(out, " alt=\"", f->name, "\">\n<figcaption>");
    put_address(out, link, f->name, ".pdf\">PDF</a> ");
    put_address(out, link, f->name, ".png\">PNG</a></figcaption></figure>\n");
}

/* Those that go with a table, folded away. */
static void put_figures(FILE *out, const report_table *t, const figure_list *figures, bool one_size)
{
    size_t shown = 0;
    for (size_t i = 0; i < figures->count; i++) {
        const figure *f = &figures->items[i];
        if (f->one_size == one_size && !f->is_summary && !strcmp(f->subject, t->name)) {
            if (shown++ == 0) {
                fprintf(out, "<details><summary>%s</summary>\n",
                        one_size ? "Figures of one size" : "All figures");
            }
            put_figure(out, "", f);
        }
    }
    fputs(shown ? "</details>\n" : "", out);
}

static void put_overview(FILE *out, const figure_list *overview, const figure_list *figures)
{
    for (size_t i = 0; i < figures->count; i++) {
        if (figures->items[i].is_summary) {
            put_figure(out, "", &figures->items[i]);
        }
    }
    for (size_t i = 0; i < overview->count; i++) {
        const figure *f = &overview->items[i];
        if (i == 0 || strcmp(f->subject, f[-1].subject) != 0) {
            put_address(out, "<h3><a href=\"#", f->subject, "\">");
            put(out, "", f->subject, "</a></h3>\n");
        }
        put_figure(out, OVERVIEW_FOLDER "/", f);
    }
}

static void put_section(FILE *out, const report_table *t, const figure_list *figures)
{
    const size_t lines = t->body.count / t->headings.count;
    put(out, "<h2 id=\"", t->name, "\">");
    put(out, "", t->title, "</h2>\n");
    put_paragraph(out, &t->captions);
    if (lines > MOST_OPEN_LINES) {
        fprintf(out, "<details><summary>A table of %zu lines</summary>\n", lines);
    }
    put_table(out, t);
    fputs(lines > MOST_OPEN_LINES ? "</details>\n" : "", out);
    put_paragraph(out, &t->notes);
    put_address(out, "<p><a href=\"", t->name, ".md\">Markdown</a> ");
    put_address(out, "<a href=\"", t->name, ".tex\">LaTeX</a></p>\n");
    put_figures(out, t, figures, false);
    put_figures(out, t, figures, true);
}

void html_print(FILE *out, const report_table *tables, size_t count, const figure_list *overview,
                const figure_list *figures, const char *notice)
{
    fprintf(out, "%s<nav>\n", HEAD);
    for (const report_table *t = tables; t < tables + count; t++) {
        put_address(out, "<a href=\"#", t->name, "\">");
        put(out, "", t->name, "</a>\n");
    }
    fputs(overview->count ? "</nav>\n<h2>Overview</h2>\n" : "</nav>\n", out);
    if (notice) {
        put(out, "<p>", notice, "</p>\n");
    }
    put_overview(out, overview, figures);
    for (const report_table *t = tables; t < tables + count; t++) {
        put_section(out, t, figures);
    }
    fputs("</html>\n", out);
}
