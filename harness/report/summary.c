#include "report/format.h"
#include "report/headline.h"
#include "report/tables.h"
#include "support/memory.h"

#include <stdlib.h>

static void note_doubt(report_table *t, const data_row *row)
{
    if (stored_is_doubtful(row->stored)) {
        strings_include(&t->notes,
                        DOUBT_MARK " This time is doubtful; its problem's table says why.");
    }
}

/* "17× cuda-baseline", and the size if the two did not both run at the headline's. */
static char *format_comparison(report_table *t, const headline *top, rival_role role)
{
    const data_row *row = headline_compared(top, role);
    if (!row) {
        return format_text("-");
    }
    const data_row *rival = row->rivals[role];
    AUTO_FREE char *name = format_with_threads(rival->variant, rival->threads, row->threads);
    note_doubt(t, row);
    note_doubt(t, rival);
    char *text = extend_text(format_speedup(row, rival), " %s", name);
    return row == top->row
               ? text
               : extend_text(text, ", at %s=%s", top->data->case_keys.items[0], row->keys[0]);
}

static void add_line(report_table *t, const headline *top)
{
    const data_row *row = top->row;
    const bool throttled = stored_number(row->stored, "throttled") > 0;
    AUTO_FREE char *name = format_case(top->data, row);
    strings_add(&t->body, top->data->problem);
    if (*row->folder->label) {
        strings_add(&t->body, row->folder->label);
    }
    strings_take(&t->body, format_with_threads(name, row->threads, ""));
    strings_take(&t->body, extend_text(format_row_time(row), "%s", throttled ? "*" : ""));
    strings_take(&t->body, format_comparison(t, top, RIVAL_BASELINE));
    strings_take(&t->body, format_comparison(t, top, RIVAL_PEER));
    strings_take(&t->body, format_share(row->share));
    strings_include(&t->captions, row->folder->hardware);

    note_doubt(t, row);
    if (throttled) {
        strings_include(&t->notes, "* Some samples met a power or thermal limit.");
    }
}

/* A time at one size must not hide a wrong answer at another. */
static void note_failures(report_table *t, const dataset *data, const char *variant)
{
    size_t count = 0;
    FOR_EACH_ROW (row, data->rows) {
        count += !strcmp(row->variant, variant) && stored_failed(row->stored);
    }
    if (count > 0) {
        strings_take(&t->notes, format_text("%s failed on %zu of its rows of %s.", variant, count,
                                            data->problem));
    }
}

report_table summary_table(const report_data *all, const char *variant)
{
    static const char *const headings[] = {
        "problem",   "folder", "case", "time", "over the baseline", "over the best peer",
        "of ceiling"};
    const bool overlaid = all->folder_count > 1;
    report_table t = {.name = format_text("summary-%s", variant),
                      .title = format_text("%s: all problems", variant),
                      .text_columns = 5 + overlaid};
    for (size_t i = 0; i < sizeof headings / sizeof *headings; i++) {
        if (overlaid || strcmp(headings[i], "folder") != 0) {
            add_heading(&t, headings[i], "");
        }
    }
    CLEANUP(strings_free) string_list timed = {0};
    for (const dataset *data = all->problems; data < all->problems + all->problem_count; data++) {
        for (size_t f = 0; f < all->folder_count; f++) {
            const headline top = headline_find(data, &all->folders[f], variant);
            if (top.row) {
                add_line(&t, &top);
                strings_include(&timed, data->problem);
            }
            free(top.curve.items);
        }
        note_failures(&t, data, variant);
    }
    note_missing(&t.notes, "Not measured: ", all, &timed);
    return t;
}
