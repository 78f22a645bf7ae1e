#include "report/data/slices.h"
#include "report/format.h"
#include "report/tables.h"
#include "support/memory.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

/* ---- Why rows did not pass, or are doubtful ---- */

/* Rows have one reason if their notes differ only in their numbers, decimal or hexadecimal. */
static char *reason_of(const data_row *row)
{
    char *text = format_text("%s %s", row_text(row, "status"), row_text(row, "note"));
    char *kept = text;
    for (const char *c = text; *c;) {
        if (isdigit((unsigned char)*c)) {
            c += strspn(c, "0123456789.+-xabcdefABCDEF");
        } else {
            *kept++ = *c++;
        }
    }
    *kept = '\0';
    return text;
}

/* "skip: flint (3 rows, first at n=4096): too slow" */
static char *describe_reason(const dataset *data, row_list rows)
{
    string_list names = {0};
    FOR_EACH_ROW (row, rows) {
        strings_include(&names, row->variant);
    }
    AUTO_FREE char *variants = strings_join(&names, ", ");
    const data_row *first = rows.items[0];
    const char *note = row_text(first, "note");
    return format_text("%s: %s (%zu %s at %s=%s)%s%s",
                       stored_is_doubtful(first->stored) ? DOUBT_MARK : row_text(first, "status"),
                       variants, rows.count, rows.count == 1 ? "row," : "rows, first",
                       data->case_keys.items[0], first->keys[0], *note ? ": " : "", note);
}

static void add_reasons(string_list *notes, const dataset *data, bool failures)
{
    CLEANUP(strings_free) string_list reasons = {0};
    CLEANUP(groups_free) row_list *groups = allocate(data->stored_count + 1, sizeof *groups);
    for (const data_row *row = data->storage; row < data->storage + data->stored_count; row++) {
        const bool has_reason = row->stored->status != ROW_PASS || stored_is_doubtful(row->stored);
        if (has_reason && !stored_is_trial(row->stored) && stored_failed(row->stored) == failures) {
            rows_add(&groups[strings_take_once(&reasons, reason_of(row))], row);
        }
    }
    FOR_EACH_GROUP (group, groups) {
        strings_take(notes, describe_reason(data, *group));
    }
}

/* ---- Lines and columns ---- */

static bool agree(const data_row *a, const data_row *b, const string_list *columns)
{
    bool same = true;
    for (size_t i = 0; same && i < columns->count; i++) {
        same = row_is(a, columns->items[i], row_text(b, columns->items[i]));
    }
    return same;
}

/* The position of the first of `rows` in the same column as `row`, or their count. */
static size_t find_column(const dataset *data, row_list rows, const data_row *row)
{
    size_t i = 0;
    while (i < rows.count && !agree(rows.items[i], row, &data->variant_keys)) {
        i++;
    }
    return i;
}

/* A row for each column. A variant that the first cases lack still stands after the one that it
 * follows in its own. */
static row_list choose_columns(const dataset *data)
{
    row_list columns = {0};
    const data_row *last = NULL;
    FOR_EACH_ROW (row, data->rows) {
        if (find_column(data, columns, row) == columns.count) {
            const bool follows =
                last && last->folder == row->folder && agree(last, row, &data->case_keys);
            const size_t at = follows ? find_column(data, columns, last) + 1 : columns.count;
            rows_add(&columns, row);
            memmove(columns.items + at + 1, columns.items + at,
                    (columns.count - 1 - at) * sizeof(data_row *));
            columns.items[at] = row;
        }
        last = row;
    }
    return columns;
}

static int by_size(const void *left, const void *right)
{
    const data_row *a = ((const row_list *)left)->items[0];
    const data_row *b = ((const row_list *)right)->items[0];
    /* fmax puts a missing size first. */
    const double difference = fmax(a->size, 0) - fmax(b->size, 0);
    return difference != 0 ? (difference > 0) - (difference < 0) : (a > b) - (a < b);
}

static void add_line(report_table *t, const dataset *data, const bool *shown, row_list columns,
                     row_list same_case)
{
    const data_row *first = same_case.items[0];
    for (size_t key = 0; key < data->case_keys.count; key++) {
        if (shown[key]) {
            strings_add(&t->body, first->keys[key]);
        }
    }
    if (*first->folder->label) {
        strings_add(&t->body, first->folder->label);
    }
    FOR_EACH_ROW (column, columns) {
        const data_row *row = same_case.items[find_column(data, same_case, column)];
        strings_take(&t->body, row && !isnan(row->median_s)
                                   ? format_row_time(row)
                                   : format_text("%s", row ? row_text(row, "status") : "-"));
    }
}

/* The size always has a column, and other keys only if they vary. */
static void add_cells(report_table *t, const slice_set *slices)
{
    const dataset *data = slices->data;
    AUTO_FREE bool *shown = allocate(data->case_keys.count, sizeof *shown);
    for (size_t key = 0; key < data->case_keys.count; key++) {
        shown[key] = key == 0 || slices->differs[key];
        if (shown[key]) {
            add_heading(t, data->case_keys.items[key], "");
        }
    }
    if (*data->rows.items[0]->folder->label) {
        add_heading(t, "folder", "");
    }
    const row_list columns = choose_columns(data);
    FOR_EACH_ROW (column, columns) {
        AUTO_FREE char *name = format_variant(column);
        add_heading(t, name, column->threads);
    }
    for (const slice *one = slices->items; one < slices->items + slices->count; one++) {
        CLEANUP(groups_free) row_list *cases = rows_group(one->own, true, data->case_keys.items);
        qsort(cases, groups_count(cases), sizeof *cases, by_size);
        FOR_EACH_GROUP (same_case, cases) {
            add_line(t, data, shown, columns, *same_case);
        }
    }
    free(columns.items);
}

static void note_trials(string_list *notes, const dataset *data)
{
    CLEANUP(groups_free) row_list *variants = rows_by_variant(data->trials);
    FOR_EACH_GROUP (trials, variants) {
        const data_row *first = trials->items[0];
        strings_take(notes, format_text("%s%s: %zu rows of other configurations are only in the "
                                        "CSV file and the figure of tuning",
                                        first->folder->prefix, first->variant, trials->count));
    }
}

report_table times_table(const dataset *data)
{
    report_table t = {.name = format_text("%s", data->problem)};
    CLEANUP(slices_free) slice_set slices = slices_by_size(data);
    strings_take(&t.captions, slice_settings(&slices, slices.items, SETTINGS_SHARED));
    bool timed = false;
    FOR_EACH_ROW (row, data->rows) {
        strings_include(&t.captions, row->folder->hardware);
        timed |= !isnan(row->median_s);
    }
    t.title = format_text("%s: %s", data->problem, timed ? "median time" : "verdicts");
    add_cells(&t, &slices);
    add_reasons(&t.notes, data, true);
    add_reasons(&t.notes, data, false);
    note_trials(&t.notes, data);
    return t;
}
