#include "report/headline.h"

#include "report/data/slices.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>

static bool is_nearer(const data_row *row, const data_row *other, double size)
{
    return !other || fabs(log(row->size / size)) < fabs(log(other->size / size));
}

static bool is_better(row_list curve, row_list best)
{
    if (curve.count != best.count || !best.items) {
        return curve.count > best.count;
    }
    const double more = row_thread_count(curve.items[0]) - row_thread_count(best.items[0]);
    return more != 0 ? more < 0 : curve.items[0] < best.items[0];
}

headline headline_find(const dataset *data, const report_folder *folder, const char *variant)
{
    headline top = {.data = data};
    slice_set slices = slices_by_size(data);
    for (const slice *one = slices.items; one < slices.items + slices.count; one++) {
        row_list points = {0};
        FOR_EACH_ROW (row, one->rows) {
            if (row->folder == folder && !strcmp(row->variant, variant) && row->size > 0 &&
                row->median_s > 0) {
                rows_add(&points, row);
            }
        }
        CLEANUP(groups_free) row_list *curves = rows_group(points, false, data->variant_keys.items);
        FOR_EACH_GROUP (curve, curves) {
            if (is_better(*curve, top.curve)) {
                free(top.curve.items);
                top.curve = *curve;
                curve->items = NULL;
            }
        }
        free(points.items);
    }
    slices_free(&slices);

    /* The problem fixes its size, so that no run is quoted at whichever came out best. */
    const double size = json_number_value(json_object_get(data->description, "headline_size"));
    FOR_EACH_ROW (row, top.curve) {
        top.row = is_nearer(row, top.row, size > 0 ? size : 0x1p63) ? row : top.row;
    }
    return top;
}

const data_row *headline_compared(const headline *top, rival_role role)
{
    const data_row *best = NULL;
    FOR_EACH_ROW (row, top->curve) {
        best = row->rivals[role] && is_nearer(row, best, top->row->size) ? row : best;
    }
    return best;
}

void note_missing(string_list *notes, const char *before, const report_data *all,
                  const string_list *present)
{
    string_list missing = {0};
    for (size_t i = 0; i < all->known.count; i++) {
        if (!strings_has(present, all->known.items[i])) {
            strings_take(&missing,
                         format_text("%s%s", missing.count ? "" : before, all->known.items[i]));
        }
    }
    if (missing.count > 0) {
        strings_take(notes, strings_join(&missing, ", "));
    }
}
