#include "report/summary.h"

#include "problems/problems.h"
#include "report/headline.h"
#include "report/rivals.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

static const char *const VARIANTS[] = {"cuda", "cpu", NULL};

/* The headlines of a variant, or of both if it is NULL, by problem and then folder. The list ends
 * with one that has no row. */
static headline *find_headlines(const corpus *all, const char *only)
{
    headline *tops = allocate(2 * all->problem_count * all->folder_count + 1, sizeof *tops);
    size_t count = 0;
    for (size_t p = 0; p < all->problem_count; p++) {
        for (size_t f = 0; f < all->folder_count; f++) {
            for (const char *const *variant = VARIANTS; *variant; variant++) {
                if (!only || !strcmp(*variant, only)) {
                    tops[count] = headline_find(&all->layouts[p], &all->folders[f], *variant);
                    count += tops[count].row != NULL;
                }
            }
        }
    }
    return tops;
}

static const char *problem_of(const headline *top)
{
    return top->layout->slicing->data->problem;
}

/* "Not measured: det, lyra2", of the built-in problems, or nothing. */
static char *describe_missing(const headline *tops)
{
    words missing = {0};
    for (const assay_problem *const *known = builtin_problems; *known; known++) {
        const headline *top = tops;
        while (top->row && strcmp(problem_of(top), (*known)->name) != 0) {
            top++;
        }
        if (!top->row) {
            words_include(&missing, (*known)->name);
        }
    }
    char *names = words_join(&missing, ", ");
    char *text = format_text("%s%s", *names ? "Not measured: " : "", names);
    free(names);
    words_free(&missing);
    return text;
}

/* The variant, with its threads if they are not `usual`, as "m4ri, 1 thread". */
static char *describe_variant(const dataset_row *row, const char *usual)
{
    char *threads = format_threads(strcmp(row->threads, usual) != 0 ? row->threads : "");
    char *text = format_text("%s%s%s", row->variant, *threads ? ", " : "", threads);
    free(threads);
    return text;
}

static char *describe_size(const headline *top, const char *before, const dataset_row *row)
{
    return format_text("%s%s=%s", before, top->layout->slicing->data->keys.items[0], row->keys[0]);
}

/* ---- The tables ---- */

/* "17× cuda-baseline", and the size if the two did not both run at the headline's. */
static char *format_comparison(const headline *top, const char *role)
{
    const dataset_row *row = headline_compared(top, role);
    if (!row) {
        return format_text("-");
    }
    const dataset_row *rival = rival_of(top->layout, row, role);
    char *ratio = format_ratio(rival->median_s / row->median_s);
    char *name = describe_variant(rival, row->threads);
    char *size = describe_size(top, ", at ", row);
    char *text = format_text("%s× %s%s", ratio, name, row == top->row ? "" : size);
    free(size);
    free(name);
    free(ratio);
    return text;
}

static char *format_share(const dataset_row *row)
{
    const double fraction = strtod(dataset_text(row, "ceiling_fraction"), NULL);
    if (!(fraction > 0)) {
        return format_text("-");
    }
    return format_text(fraction < 0.0995 ? "%.2g%%" : "%.0f%%", 100 * fraction);
}

static void add_line(sheet *page, const headline *top)
{
    const dataset_row *row = top->row;
    const bool throttled = strtod(dataset_text(row, "throttled"), NULL) > 0;
    char *time = format_time(row->median_s);
    char *settings = headline_case(top);
    char *threads = format_threads(row->threads);
    words_take(&page->cells, one_line(format_text("%s", problem_of(top))));
    if (*row->folder->label) {
        words_take(&page->cells, format_text("%s", row->folder->label));
    }
    words_take(&page->cells, format_text("%s%s%s", settings, *threads ? ", " : "", threads));
    words_take(&page->cells, format_text("%s%s", time, throttled ? "*" : ""));
    for (const char *const *role = RIVAL_ROLES; *role; role++) {
        words_take(&page->cells, format_comparison(top, *role));
    }
    words_take(&page->cells, format_share(row));
    words_include(&page->captions, row->folder->hardware);
    if (throttled) {
        words_include(&page->notes, "* Some samples met a power or thermal limit.");
    }
    free(threads);
    free(settings);
    free(time);
}

sheet summary_sheet(const corpus *all, const char *variant)
{
    static const char *const headings[] = {
        "problem",   "folder", "case", "time", "over the baseline", "over the best peer",
        "of ceiling"};
    const bool overlaid = all->folder_count > 1;
    sheet page = {.name = format_text("summary-%s", variant),
                  .title = format_text("%s: all problems", variant),
                  .text_columns = 5 + overlaid};
    for (size_t i = 0; i < sizeof headings / sizeof *headings; i++) {
        if (overlaid || strcmp(headings[i], "folder") != 0) {
            sheet_add_heading(&page, headings[i], "");
        }
    }
    headline *tops = find_headlines(all, variant);
    for (const headline *top = tops; top->row; top++) {
        add_line(&page, top);
    }
    char *missing = describe_missing(tops);
    if (*missing) {
        words_include(&page.notes, missing);
    }
    free(missing);
    free(tops);
    return page;
}

/* ---- The figure ---- */

/* "cuda over m4ri, 1 thread", with every rival that is the best at some size. */
static char *describe_comparison(const headline *top, const char *role)
{
    const dataset *data = top->layout->slicing->data;
    words rivals = {0};
    for (const dataset_row *row = data->rows; row < data->rows + data->row_count; row++) {
        const dataset_row *rival =
            headline_holds(top, row) ? rival_of(top->layout, row, role) : NULL;
        if (rival) {
            char *name = describe_variant(rival, row->threads);
            words_include(&rivals, name);
            free(name);
        }
    }
    const char *label = top->row->folder->label;
    char *own = describe_variant(top->row, "");
    char *names = words_join(&rivals, " or ");
    const bool has_threads = *top->row->threads;
    char *text = format_text("%s%s%s%s over %s", label, *label ? ": " : "", own,
                             has_threads ? "," : "", names);
    free(names);
    free(own);
    words_free(&rivals);
    return text;
}

static void write_comparison(FILE *out, const headline *top, const char *role, const char *missing)
{
    const dataset *data = top->layout->slicing->data;
    const dataset_row *quoted = headline_compared(top, role);
    char *comparison = describe_comparison(top, role);
    for (const dataset_row *row = data->rows; row < data->rows + data->row_count; row++) {
        const dataset_row *rival =
            headline_holds(top, row) ? rival_of(top->layout, row, role) : NULL;
        if (rival) {
            char *ratio = format_ratio(rival->median_s / row->median_s);
            char *size = describe_size(top, "× at ", row);
            char *quote = format_text("%s%s", ratio, size);
            const char *const fields[] = {
                data->problem,         row->variant, comparison, row == quoted ? quote : "",
                row->folder->hardware, missing};
            for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
                gnuplot_field(out, fields[i], ',');
            }
            fprintf(out, "%e\n", rival->median_s / row->median_s);
            free(quote);
            free(size);
            free(ratio);
        }
    }
    free(comparison);
}

void summary_add_figure(figure_list *list, const corpus *all, const char *subject)
{
    headline *tops = find_headlines(all, NULL);
    char *missing = describe_missing(tops);
    FILE *out = NULL;
    for (const headline *top = tops; top->row; top++) {
        for (const char *const *role = RIVAL_ROLES; *role; role++) {
            if (!headline_compared(top, *role)) {
                continue;
            }
            if (!out) {
                out = figure_list_add(list,
                                      (figure){"summary", subject, .name = format_text("summary")});
                fputs("problem,variant,comparison,headline,hardware,omitted,speedup\n", out);
            }
            write_comparison(out, top, *role, missing);
        }
    }
    if (out) {
        fclose(out);
    }
    free(missing);
    free(tops);
}
