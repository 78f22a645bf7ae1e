#include "report/summary.h"

#include "report/reasons.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Three significant digits, or whole seconds beyond that. */
static char *format_time(double seconds)
{
    static const char *const units[] = {"s", "ms", "µs", "ns"};
    double value = seconds;
    size_t unit = 0;
    for (; value < 0.9995 && unit + 1 < sizeof units / sizeof *units; unit++) {
        value *= 1000;
    }
    const int decimals = (value < 99.95) + (value < 9.995);
    return format_text("%.*f %s", decimals, value, units[unit]);
}

static char *format_cell(const dataset_row *row)
{
    if (row && !isnan(row->median_s)) {
        return format_time(row->median_s);
    }
    return format_text("%s", row ? dataset_text(row, "status") : "-");
}

static void add_heading(summary *sheet, const char *name, const char *threads)
{
    const char *noun = strcmp(threads, "1") == 0 ? "thread" : "threads";
    words_take(&sheet->headings, one_line(format_text("%s", name)));
    words_take(&sheet->threads, *threads ? format_text("%s %s", threads, noun) : allocate(1, 1));
}

/* Appends the headings and cells. The size always has a column; other keys only if they vary. */
static void add_table(summary *sheet, const grid *layout)
{
    const dataset *data = layout->slicing->data;
    const bool overlaid = *data->rows[0].folder->label;
    bool *shown = allocate(data->keys.count, sizeof *shown);
    for (size_t key = 0; key < data->keys.count; key++) {
        shown[key] = key == 0 || slices_differ_in(layout->slicing, key);
        if (shown[key]) {
            add_heading(sheet, data->keys.items[key], "");
        }
    }
    if (overlaid) {
        add_heading(sheet, "folder", "");
    }
    for (size_t column = 0; column < layout->column_count; column++) {
        const dataset_row *row = &data->rows[layout->columns[column]];
        add_heading(sheet, row->variant, row->threads);
    }
    for (size_t line = 0; line < layout->line_count; line++) {
        const dataset_row *row = &data->rows[layout->lines[line].example];
        for (size_t key = 0; key < data->keys.count; key++) {
            if (shown[key]) {
                words_take(&sheet->cells, format_text("%s", row->keys[key]));
            }
        }
        if (overlaid) {
            words_take(&sheet->cells, format_text("%s", row->folder->label));
        }
        for (size_t column = 0; column < layout->column_count; column++) {
            words_take(&sheet->cells, format_cell(grid_cell(layout, line, column)));
        }
    }
    free(shown);
}

static bool any_timed(const dataset *data)
{
    for (size_t i = 0; i < data->row_count; i++) {
        if (!isnan(data->rows[i].median_s)) {
            return true;
        }
    }
    return false;
}

summary summary_make(const grid *layout)
{
    const dataset *data = layout->slicing->data;
    const char *subject = any_timed(data) ? "median time" : "verdicts";
    summary sheet = {.title = one_line(format_text("%s: %s", data->problem, subject)),
                     .reasons = reasons_list(data)};
    words_take(&sheet.captions, slice_settings(layout->slicing, 0, SETTINGS_SHARED));
    for (size_t i = 0; i < data->row_count; i++) {
        words_include(&sheet.captions, data->rows[i].folder->hardware);
    }
    add_table(&sheet, layout);
    return sheet;
}

void summary_free(summary *sheet)
{
    free(sheet->title);
    words_free(&sheet->captions);
    words_free(&sheet->headings);
    words_free(&sheet->threads);
    words_free(&sheet->cells);
    words_free(&sheet->reasons);
}
