#include "report/kinds.h"

#include "support/memory.h"

#include <stdlib.h>

const char *const KIND_NAMES[KIND_COUNT] = {
    [KIND_RATE] = "rate",       [KIND_TIME] = "time",           [KIND_SHARE] = "share",
    [KIND_SPEEDUP] = "speedup", [KIND_TRANSFERS] = "transfers", [KIND_ERROR] = "error"};

/* A row that was too ill-conditioned to judge is a skip, and its error says nothing. */
row_list measured_rows(figure_kind kind, const slice_set *slices, row_list rows)
{
    row_list measured = {0};
    FOR_EACH_ROW (row, rows) {
        const bool has_error = *row_text(row, "error") && row->stored->status != ROW_SKIP;
        if ((kind == KIND_ERROR ? has_error : row->median_s > 0) && x_value(slices, row) > 0) {
            rows_add(&measured, row);
        }
    }
    return measured;
}

void figure_fill(figure *f, figure_kind kind, const slice_set *slices, row_list rows)
{
    const dataset *data = slices->data;
    const char *axis = data->case_keys.items[slices->x_axis];
    const char *label = member_text(dataset_axis(data, axis), "label");
    f->x_label = format_text("%s", *label ? label : axis);
    FOR_EACH_ROW (row, rows) {
        strings_take_once(&f->sizes, format_text("%.17e", x_value(slices, row)));
        strings_include(&f->folders, row->folder->prefix);
        strings_include(&f->captions, row->folder->hardware);
    }
    if (kind == KIND_ERROR) {
        add_error_series(f, slices, rows);
    } else if (rows.count > 0) {
        add_time_series(f, kind, slices, rows);
    }
}
