#include "report/times.h"

#include "report/reasons.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>

static char *format_cell(const dataset_row *row)
{
    if (row && !isnan(row->median_s)) {
        return format_time(row->median_s);
    }
    return format_text("%s", row ? dataset_text(row, "status") : "-");
}

/* Appends the headings and cells. The size always has a column; other keys only if they vary. */
static void add_table(sheet *page, const grid *layout)
{
    const dataset *data = layout->data;
    const bool overlaid = *data->rows[0].folder->label;
    bool *shown = allocate(data->keys.count, sizeof *shown);
    for (size_t key = 0; key < data->keys.count; key++) {
        shown[key] = key == 0 || slices_differ_in(layout->slicing, key);
        if (shown[key]) {
            sheet_add_heading(page, data->keys.cells[key], "");
        }
    }
    if (overlaid) {
        sheet_add_heading(page, "folder", "");
    }
    for (size_t column = 0; column < layout->column_count; column++) {
        const dataset_row *row = &data->rows[layout->columns[column]];
        sheet_add_heading(page, row->variant, row->threads);
    }
    for (size_t line = 0; line < layout->line_count; line++) {
        const dataset_row *row = &data->rows[layout->lines[line].example];
        for (size_t key = 0; key < data->keys.count; key++) {
            if (shown[key]) {
                record_add(&page->body, row->keys[key]);
            }
        }
        if (overlaid) {
            record_add(&page->body, row->folder->label);
        }
        for (size_t column = 0; column < layout->column_count; column++) {
            words_take(&page->body, format_cell(grid_cell(layout, line, column)));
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

sheet times_sheet(const grid *layout)
{
    const dataset *data = layout->data;
    const char *subject = any_timed(data) ? "median time" : "verdicts";
    sheet page = {.name = format_text("%s", data->problem),
                  .title = one_line(format_text("%s: %s", data->problem, subject)),
                  .notes = reasons_list(data)};
    words_take(&page.captions, slice_settings(layout->slicing, 0, SETTINGS_SHARED));
    for (size_t i = 0; i < data->row_count; i++) {
        record_include(&page.captions, data->rows[i].folder->hardware);
    }
    add_table(&page, layout);
    return page;
}
