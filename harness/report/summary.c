#include "report/summary.h"

#include "report/headline.h"
#include "report/rivals.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

/* "17× cuda-baseline", and the size if the two did not both run at the headline's. */
static char *format_comparison(const headline *top, const char *role)
{
    const dataset_row *row = headline_compared(top, role);
    if (!row) {
        return format_text("-");
    }
    const dataset_row *rival = rival_of(top->layout, row, role);
    char *ratio = format_ratio(rival->median_s / row->median_s);
    char *name = format_with_threads(rival->variant, rival->threads, row->threads);
    char *size = format_text(", at %s=%s", top->layout->data->keys.cells[0], row->keys[0]);
    char *text = format_text("%s× %s%s", ratio, name, row == top->row ? "" : size);
    free(size);
    free(name);
    free(ratio);
    return text;
}

static void add_line(sheet *page, const headline *top)
{
    const dataset_row *row = top->row;
    const bool throttled = strtod(dataset_text(row, "throttled"), NULL) > 0;
    char *time = format_time(row->median_s);
    char *settings = headline_case(top);
    words_take(&page->body, one_line_copy(top->layout->data->problem));
    if (*row->folder->label) {
        record_add(&page->body, row->folder->label);
    }
    words_take(&page->body, format_with_threads(settings, row->threads, ""));
    words_take(&page->body, format_text("%s%s", time, throttled ? "*" : ""));
    for (const char *const *role = RIVAL_ROLES; *role; role++) {
        words_take(&page->body, format_comparison(top, *role));
    }
    words_take(&page->body, format_share(strtod(dataset_text(row, "ceiling_fraction"), NULL)));
    record_include(&page->captions, row->folder->hardware);
    if (throttled) {
        record_include(&page->notes, "* Some samples met a power or thermal limit.");
    }
    free(settings);
    free(time);
}

/* A time at one size must not hide a wrong answer at another. */
static void note_failures(sheet *page, const dataset *data, const char *variant)
{
    size_t count = 0;
    for (const dataset_row *row = data->rows; row < data->rows + data->row_count; row++) {
        count += !strcmp(row->variant, variant) && !dataset_is(row, "status", "pass") &&
                 !dataset_is(row, "status", "skip");
    }
    if (count > 0) {
        words_take(&page->notes, one_line(format_text("%s failed on %zu of its rows of %s.",
                                                      variant, count, data->problem)));
    }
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
    words timed = {0};
    for (const grid *layout = all->layouts; layout < all->layouts + all->problem_count; layout++) {
        for (size_t f = 0; f < all->folder_count; f++) {
            const headline top = headline_find(layout, &all->folders[f], variant);
            if (top.row) {
                add_line(&page, &top);
                record_include(&timed, layout->data->problem);
            }
        }
        note_failures(&page, layout->data, variant);
    }
    char *missing = headline_missing("Not measured: ", &timed);
    if (*missing) {
        record_include(&page.notes, missing);
    }
    free(missing);
    record_free(&timed);
    return page;
}
