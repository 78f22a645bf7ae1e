#include "report/output.h"

#include "formats/output_file.h"
#include "report/aligned.h"
#include "report/facts.h"
#include "report/figures.h"
#include "report/html.h"
#include "report/latex.h"
#include "report/markdown.h"
#include "report/overview.h"
#include "report/shares.h"
#include "report/summary.h"
#include "report/times.h"
#include "report/values.h"
#include "support/memory.h"
#include "support/paths.h"

#include <stdlib.h>

typedef struct {
    const corpus *all;
    const char *folder;
    sheet *pages;
    size_t page_count;
    figure_list figures;
} contents;

typedef enum { AS_MARKDOWN, AS_LATEX, AS_VALUES, AS_HTML } file_kind;

static void add_page(contents *book, sheet page)
{
    if (page.body.count == 0) {
        sheet_free(&page);
        return;
    }
    book->pages = grow(book->pages, book->page_count, sizeof *book->pages);
    book->pages[book->page_count++] = page;
}

static void gather(contents *book)
{
    const corpus *all = book->all;
    add_page(book, summary_sheet(all, "cuda"));
    add_page(book, summary_sheet(all, "cpu"));
    if (book->page_count > 0) {
        overview_add(&book->figures, all, book->pages[0].name);
    }
    bool has_survey = false;
    for (const grid *layout = all->layouts; layout < all->layouts + all->problem_count; layout++) {
        if (layout->line_count == 0) {
            printf("%s: no rows\n\n", layout->data->problem);
            continue;
        }
        const sheet page = times_sheet(layout);
        aligned_print(stdout, &page);
        add_page(book, page);
        figures_add(&book->figures, layout);
        has_survey |= grid_is_survey(layout);
    }
    const sheet shares = shares_sheet(all);
    if (has_survey && shares.body.count > 0) {
        aligned_print(stdout, &shares);
    }
    add_page(book, shares);
    add_page(book, facts_sheet(all->folders, all->folder_count));
}

/* `page` is for the kinds that hold one table. */
static bool write_file(const contents *book, file_kind kind, const sheet *page, failure *why)
{
    static const char *const endings[] = {[AS_MARKDOWN] = ".md",
                                          [AS_LATEX] = ".tex",
                                          [AS_VALUES] = "values.tex",
                                          [AS_HTML] = "index.html"};
    char *path = format_text("%s/%s%s", book->folder, page ? page->name : "", endings[kind]);
    output_file file;
    bool ok = output_file_open(&file, path, why);
    if (ok) {
        switch (kind) {
        case AS_MARKDOWN:
            markdown_print(file.stream, page);
            break;
        case AS_LATEX:
            latex_print(file.stream, page);
            break;
        case AS_VALUES:
            values_print(file.stream, book->all);
            break;
        case AS_HTML:
            html_print(file.stream, book->pages, book->page_count, &book->figures);
            break;
        }
        ok = output_file_close(&file, !ferror(file.stream), why);
    }
    free(path);
    return ok;
}

static bool write_text_files(const contents *book, failure *why)
{
    bool ok = true;
    for (const sheet *page = book->pages; ok && page < book->pages + book->page_count; page++) {
        ok = write_file(book, AS_MARKDOWN, page, why) && write_file(book, AS_LATEX, page, why);
    }
    return ok && write_file(book, AS_VALUES, NULL, why) && write_file(book, AS_HTML, NULL, why);
}

/* All text comes first, because it does not need gnuplot. */
bool output_write(const corpus *all, const char *folder, failure *why)
{
    if (!make_folder(folder, why)) {
        return false;
    }
    contents book = {.all = all, .folder = folder};
    gather(&book);
    bool ok =
        (fflush(stdout) == 0 || fail_errno(why, "standard output")) && write_text_files(&book, why);
    if (ok) {
        ok = gnuplot_draw(&book.figures, folder, why);
        fprintf(stderr, "assay: the %s are in %s\n",
                ok && book.figures.count ? "figures and tables" : "tables", folder);
    }
    figure_list_free(&book.figures);
    for (size_t i = 0; i < book.page_count; i++) {
        sheet_free(&book.pages[i]);
    }
    free(book.pages);
    return ok;
}
