#include "report/kinds.h"

#include "support/memory.h"

#include <stdlib.h>

const kind_traits KINDS[KIND_COUNT] = {
    [KIND_RATE] = {"rate", "decades", 1, .has_ceilings = true, .by_any_axis = true},
    [KIND_TIME] = {"time", "decades", 2, .has_ceilings = true, .compares = true},
    [KIND_SHARE] = {"share", "percent", 2, .by_any_axis = true},
    [KIND_SPEEDUP] = {"speedup", "ratio", .fewest_sizes = 2},
    [KIND_TRANSFERS] = {"transfers", "decades", 2, .compares = true},
    [KIND_ERROR] = {"error", "levels", 2, .by_any_axis = true},
};

/* A row that was too ill-conditioned to judge is a skip, and its error says nothing. */
bool is_measured(figure_kind kind, const slice_set *slices, const data_row *row)
{
    const bool has_error = *row_text(row, "error") && row->stored->status != ROW_SKIP;
    return (kind == KIND_ERROR ? has_error : row->median_s > 0) && x_value(slices, row) > 0;
}

figure figure_of(figure_kind kind, const slice_set *slices, const slice *one, double paper_width)
{
    const char *axis = slices->data->case_keys.items[slices->x_axis];
    const char *label = member_text(dataset_axis(slices->data, axis), "label");
    figure f = {.x_label = format_text("%s", *label ? label : axis),
                .y_scale = KINDS[kind].y_scale,
                .paper_width = paper_width};
    strings_take(&f.captions, slice_settings(slices, one, SETTINGS_SHARED));
    row_list rows = {0};
    FOR_EACH_ROW (row, one->rows) {
        if (is_measured(kind, slices, row)) {
            rows_add(&rows, row);
            strings_take_once(&f.sizes, format_text("%.17e", x_value(slices, row)));
            strings_include(&f.folders, row->folder->prefix);
            strings_include(&f.captions, row->folder->hardware);
        }
    }
    if (kind == KIND_ERROR) {
        add_error_series(&f, slices, rows);
    } else if (rows.count > 0) {
        add_time_series(&f, kind, slices, rows);
    }
    free(rows.items);
    return f;
}
