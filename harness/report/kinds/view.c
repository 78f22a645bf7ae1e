#include "report/kinds/view.h"

#include "support/memory.h"

#include <stdlib.h>

static const unsigned GPU_CEILING_COLOUR = 0x606060;
static const unsigned CPU_CEILING_COLOUR = 0xB0B0B0;

typedef struct {
    const data_row *row;
    double value;
} place;

static int by_value(const void *left, const void *right)
{
    const double a = ((const place *)left)->value;
    const double b = ((const place *)right)->value;
    return (a > b) - (a < b);
}

/* A report shows an axis as its problem scales it. */
static char *category_label(const view *v, const place *at)
{
    return v->chosen->audience != FOR_PAPER || json_object_get(dataset_axis(v->data, v->x), "scale")
               ? format_text("%.10g", at->value)
               : value_label(v->chosen, at->row, v->x, false);
}

/* Numbers ascend, and names keep the order of their rows. */
static void choose_x_scale(view *v, figure_axis *x, bool by_category)
{
    CLEANUP(groups_free) row_list *groups = rows_by(v->rows, v->x);
    AUTO_FREE place *places = allocate(v->rows.count, sizeof *places);
    size_t count = 0;
    bool has_names = false;
    FOR_EACH_GROUP (group, groups) {
        const data_row *row = group->items[0];
        if (*row_text(row, v->x)) {
            places[count] = (place){row, x_value(v->data, v->x, row)};
            has_names |= isnan(places[count++].value) != 0;
        }
    }
    if (!by_category && !has_names && count > 1) {
        x->is_of_size = true;
        x->scale = v->chosen->audience == FOR_PAPER ? SCALE_AUTOMATIC : SCALE_LOG;
        return;
    }
    if (!has_names) {
        qsort(places, count, sizeof *places, by_value);
    }
    x->scale = SCALE_CATEGORIES;
    v->categories = json_object();
    for (size_t i = 0; i < count; i++) {
        json_object_set_new_nocheck(v->categories, row_text(places[i].row, v->x),
                                    json_integer((json_int_t)i));
        strings_take(&x->categories, category_label(v, &places[i]));
    }
}

view view_open(figure *f, const slice_set *slices, row_list rows, const choices *chosen,
               bool by_category)
{
    const string_list keys = curve_keys(chosen, slices->data, slices->x);
    view v = {slices->data, chosen, slices->x,
              rows,         keys,   .curves = rows_group(rows, true, keys.items)};
    f->x.label = column_label(chosen, v.data, v.x);
    choose_x_scale(&v, &f->x, by_category);
    return v;
}

void view_close(view *v)
{
    rows_free(&v->rows);
    strings_free(&v->keys);
    groups_free(&v->curves);
    json_decref(v->categories);
}

void view_join(view *v, const char *column)
{
    CLEANUP(strings_free) string_list all = v->keys;
    v->keys = (string_list){0};
    for (size_t i = 0; i < all.count; i++) {
        if (strcmp(all.items[i], column) != 0) {
            strings_add(&v->keys, all.items[i]);
        }
    }
    groups_free(&v->curves);
    v->curves = rows_group(v->rows, true, v->keys.items);
}

double view_x(const view *v, const data_row *row)
{
    const json_t *position = json_object_get(v->categories, row_text(row, v->x));
    return position ? (double)json_integer_value(position) : x_value(v->data, v->x, row);
}

series view_series(const view *v, const data_row *row)
{
    series s = {curve_label(v->chosen, &v->keys, v->curves, row), SHAPE_CURVE, row->variant,
                style_of_variant(&v->data->variants, row->variant),
                .is_level = isnan(view_x(v, row))};
    const char *own = member_text(v->chosen->styles, row->variant);
    if (*own) {
        style_parse(&s.style, own, &(failure){0}); /* it was checked when it was chosen */
    }
    return s;
}

point view_point(const view *v, row_list rows, measure y)
{
    const estimate e = measure_pool(y, rows);
    const double x = view_x(v, rows.items[0]);
    point p = {.order = x, .x = x, .y = e.value, .low = e.low, .high = e.high};
    FOR_EACH_ROW (row, rows) {
        p.marked |= measure_is_doubtful(y, row);
    }
    return p;
}

series view_curve(const view *v, row_list rows, measure y)
{
    series curve = view_series(v, rows.items[0]);
    CLEANUP(groups_free) row_list *places = rows_by(rows, v->x);
    FOR_EACH_GROUP (same_place, places) {
        const point p = view_point(v, *same_place, y);
        if (p.y > 0) {
            series_add(&curve, p);
        }
    }
    return curve;
}

series view_limit(const view *v, const data_row *row, bool among_several)
{
    const choices *chosen = v->chosen;
    const bool on_cpu = stored_on_cpu(row->stored);
    const bool is_plain = chosen->audience == FOR_PAPER && !among_several;
    const char *name = is_plain ? label_or(chosen, "ceiling", "ceiling")
                       : on_cpu ? "CPU ceiling"
                                : "GPU ceiling";
    const char *folder = folder_label(chosen, row);
    AUTO_FREE char *own = is_plain || strcmp(v->x, "threads") == 0
                              ? format_text("%s", name)
                              : with_threads(chosen, name, row);
    for (size_t i = 0; among_several && i < chosen->splits.count; i++) {
        AUTO_FREE char *value = value_label(chosen, row, chosen->splits.items[i], true);
        own = extend_text(own, ", %s", value);
    }
    return (series){format_text("%s%s%s", folder, *folder ? ": " : "", own),
                    SHAPE_LIMIT,
                    "",
                    {.colour = on_cpu && !is_plain ? CPU_CEILING_COLOUR : GPU_CEILING_COLOUR},
                    .is_level = isnan(view_x(v, row))};
}

row_list *view_ceilings(const view *v)
{
    CLEANUP(rows_free) row_list bounded = {0};
    FOR_EACH_ROW (row, v->rows) {
        if (row->share > 0 && measure_row(v->y, row).value > 0) {
            rows_add(&bounded, row);
        }
    }
    CLEANUP(strings_free) string_list keys = {0};
    strings_add(&keys, "device");
    strings_add(&keys, strcmp(v->x, "threads") == 0 ? "device" : "threads");
    strings_include_all(&keys, &v->chosen->splits);
    return rows_group(bounded, true, keys.items);
}
