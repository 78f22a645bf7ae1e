#include "report/shares.h"

#include "report/headline.h"
#include "support/memory.h"
#include "support/statistics.h"

#include <stdlib.h>
#include <string.h>

static double share_of(const dataset_row *row)
{
    return row->median_s > 0 ? strtod(dataset_text(row, "ceiling_fraction"), NULL) : 0;
}

static bool same_line(const dataset_row *a, const dataset_row *b)
{
    return a->folder == b->folder && !strcmp(a->variant, b->variant) &&
           !strcmp(a->threads, b->threads) && dataset_is(a, "seed", dataset_text(b, "seed")) &&
           dataset_is(a, "cache", dataset_text(b, "cache"));
}

/* Marks the rows of `first`'s line as `counted`. A line in which none has a share is left out. */
static void add_line(sheet *page, const grid *layout, const dataset_row *first, bool *counted)
{
    const dataset *data = layout->data;
    double *shares = allocate(data->row_count, sizeof *shares);
    size_t count = 0;
    size_t untimed = 0;
    const dataset_row *worst = NULL;
    for (const dataset_row *row = first; row < data->rows + data->row_count; row++) {
        if (same_line(first, row) && grid_shows(layout, row)) {
            counted[row - data->rows] = true;
            untimed += !(row->median_s > 0);
            if (share_of(row) > 0) {
                shares[count++] = share_of(row);
                worst = !worst || share_of(row) < share_of(worst) ? row : worst;
            }
        }
    }
    if (worst) {
        const char *label = first->folder->label;
        char *name = one_line(format_text("%s%s%s%s", label, *label ? ": " : "", first->variant,
                                          dataset_is(first, "cache", "warm") ? ", warm" : ""));
        words_take(&page->body, one_line_copy(data->problem));
        words_take(&page->body, format_with_threads(name, first->threads, ""));
        words_take(&page->body, one_line_copy(dataset_text(first, "seed")));
        words_take(&page->body, format_text("%zu", count));
        words_take(&page->body, format_text("%zu", untimed));
        words_take(&page->body, format_share(summarise(shares, count).median));
        words_take(&page->body, format_share(share_of(worst)));
        words_take(&page->body, headline_case(&(headline){.layout = layout, .row = worst}));
        record_include(&page->captions, first->folder->hardware);
        free(name);
    }
    free(shares);
}

sheet shares_sheet(const corpus *all)
{
    static const char *const headings[] = {"problem",   "variant", "seed",  "cases",
                                           "not timed", "median",  "worst", "worst case"};
    sheet page = {.name = format_text("summary-shares"),
                  .title = format_text("Share of the roofline, over all cases"),
                  .text_columns = 2};
    for (size_t i = 0; i < sizeof headings / sizeof *headings; i++) {
        sheet_add_heading(&page, headings[i], "");
    }
    for (const grid *layout = all->layouts; layout < all->layouts + all->problem_count; layout++) {
        const dataset *data = layout->data;
        bool *counted = allocate(data->row_count, sizeof *counted);
        for (size_t i = 0; i < data->row_count; i++) {
            if (!counted[i] && grid_shows(layout, &data->rows[i])) {
                add_line(&page, layout, &data->rows[i], counted);
            }
        }
        free(counted);
    }
    return page;
}
