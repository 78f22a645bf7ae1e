#include "report/format.h"
#include "report/tables.h"
#include "support/memory.h"
#include "support/statistics.h"

/* A line in which no row has a share is left out. */
static void add_line(report_table *t, const dataset *data, row_list rows)
{
    AUTO_FREE double *shares = allocate(rows.count, sizeof *shares);
    size_t count = 0;
    size_t untimed = 0;
    const data_row *worst = NULL;
    FOR_EACH_ROW (row, rows) {
        untimed += !(row->median_s > 0);
        if (row->share > 0) {
            shares[count++] = row->share;
            worst = !worst || row->share < worst->share ? row : worst;
        }
    }
    if (worst) {
        AUTO_FREE char *variant = format_variant(worst);
        AUTO_FREE char *name = format_text("%s%s%s", worst->folder->prefix, variant,
                                           row_is(worst, "cache", "warm") ? ", warm" : "");
        strings_add(&t->body, data->problem);
        strings_take(&t->body, format_with_threads(name, worst->threads, ""));
        strings_add(&t->body, row_text(worst, "seed"));
        strings_take(&t->body, format_text("%zu", count));
        strings_take(&t->body, format_text("%zu", untimed));
        strings_take(&t->body, format_share(summarise(shares, count).median));
        strings_take(&t->body, format_share(worst->share));
        strings_take(&t->body, format_case(data, worst));
        strings_include(&t->captions, worst->folder->hardware);
    }
}

report_table shares_table(const report_data *all)
{
    static const char *const headings[] = {"problem",   "variant", "seed",  "cases",
                                           "not timed", "median",  "worst", "worst case"};
    report_table t = {.name = format_text("summary-shares"),
                      .title = format_text("Share of the roofline, over all cases"),
                      .text_columns = 2};
    for (size_t i = 0; i < sizeof headings / sizeof *headings; i++) {
        add_heading(&t, headings[i], "");
    }
    CLEANUP(strings_free) string_list keys = {0};
    strings_add(&keys, "seed");
    schema_add_keys(&keys, KEY_CONDITION);
    for (const dataset *data = all->problems; data < all->problems + all->problem_count; data++) {
        strings_include_all(&keys, &data->variant_keys);
        CLEANUP(groups_free) row_list *lines = rows_group(data->rows, true, keys.items);
        FOR_EACH_GROUP (line, lines) {
            add_line(&t, data, *line);
        }
    }
    return t;
}
