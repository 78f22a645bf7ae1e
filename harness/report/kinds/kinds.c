#include "report/kinds/kinds.h"

#include "report/format.h"
#include "support/memory.h"
#include "support/names.h"

#include <fnmatch.h>
#include <stdlib.h>

#define Y(name) (&QUANTITIES[QUANTITY_##name])

/* clang-format off */
const figure_kind KINDS[KIND_COUNT] = {
    [KIND_RATE]      = {"rate",      add_curves,    Y(RATE),    .takes_any_y = true, .has_levels = true},
    [KIND_TIME]      = {"time",      add_curves,    Y(TIME),    .takes_any_y = true, .has_levels = true},
    [KIND_SHARE]     = {"share",     add_curves,    Y(SHARE),   .has_levels = true},
    [KIND_SPEEDUP]   = {"speedup",   add_speedups,  Y(SPEEDUP), .has_levels = true},
    [KIND_TRANSFERS] = {"transfers", add_transfers, Y(TIME),    .needs = {0}},
    [KIND_ERROR]     = {"error",     add_errors,    NULL,       .needs = {"error"}, .mixes = "family"},
    [KIND_BARS]      = {"bars",      add_bars,      Y(RATE),    .takes_any_y = true, .has_groups = true},
    [KIND_SCALING]   = {"scaling",   add_scaling,   Y(SPEEDUP), .takes_any_y = true, .x = "threads", .needs = {"threads"}},
    [KIND_ROOFLINE]  = {"roofline",  add_roofline,  Y(ARITHMETIC), .needs = {"bytes", "ceiling_work"}},
    [KIND_ENERGY]    = {"energy",    add_energy,    Y(ENERGY),  .takes_any_y = true},
    [KIND_TUNING]    = {"tuning",    add_tuning,    Y(RATE),    .takes_any_y = true, .has_levels = true, .shows_trials = true},
    [KIND_SCATTER]   = {"scatter",   add_scatter,   Y(RATE),    .takes_any_y = true, .mixes = "*"},
};
/* clang-format on */

const figure_kind *kind_named(const char *name, failure *why)
{
    name_list valid = {0};
    for (const figure_kind *kind = KINDS; kind < KINDS + KIND_COUNT; kind++) {
        if (strcmp(kind->name, name) == 0) {
            return kind;
        }
        name_list_add(&valid, kind->name);
    }
    fail_unknown(why, "kind of figure", name, &valid);
    return NULL;
}

bool kind_mixes(const figure_kind *kind, const char *key)
{
    return kind->mixes && fnmatch(kind->mixes, key, 0) == 0;
}

const char *lacking_column(const figure_kind *kind, const data_row *row)
{
    const char *const *column = kind->needs;
    while (*column && *row_text(row, *column)) {
        column++;
    }
    return *column;
}

/* A row that was too ill-conditioned to judge is a skip, and its error says nothing. A row with no
 * threads, or without a parameter, holds for all their values and is drawn as a level. */
bool is_measured(const figure_kind *kind, const choices *chosen, const dataset *data, const char *x,
                 const data_row *row)
{
    const bool has_y = kind->y ? row->median_s > 0 : row->stored->status != ROW_SKIP;
    const bool can_be_level = kind->has_levels && !strings_has(&data->case_keys, x);
    const bool has_x = chosen->audience == FOR_PAPER ? can_be_level || *row_text(row, x)
                                                     : x_value(data, x, row) > 0;
    return has_y && has_x && !lacking_column(kind, row);
}

static row_list measured_rows(const figure_kind *kind, const choices *chosen, const dataset *data,
                              row_list rows, const char *x)
{
    row_list measured = {0};
    FOR_EACH_ROW (row, rows) {
        if (is_measured(kind, chosen, data, x, row)) {
            rows_add(&measured, row);
        }
    }
    return measured;
}

/* Whether all rows with one value of `x` agree in a key. */
static bool is_settled_by(row_list rows, const char *x, const char *key)
{
    CLEANUP(groups_free)
    row_list *paired = rows_group(rows, false, (char *[]){(char *)x, (char *)key, NULL});
    return rows_count_values(rows, x) == groups_count(paired);
}

/* An axis may vary within a figure if another that varies settles it: by default, as n does m, or
 * as a user's file does its sizes. */
static bool is_implied(const choices *chosen, const dataset *data, row_list rows, const char *x,
                       const char *axis)
{
    const char *followed = member_text(dataset_axis(data, axis), "follows");
    const char *leader = strings_has(&chosen->splits, followed) ? followed
                         : strcmp(x, "input") == 0 || strings_has(&chosen->splits, "input")
                             ? "input"
                             : NULL;
    return leader && is_settled_by(rows, leader, axis);
}

slice_set main_slice(const figure_kind *kind, const choices *chosen, const dataset *data,
                     row_list rows, const char *x)
{
    CLEANUP(rows_free) row_list measured = measured_rows(kind, chosen, data, rows, x);
    CLEANUP(strings_free) string_list free_keys = {0};
    for (size_t i = 0; i < data->case_keys.count; i++) {
        const char *key = data->case_keys.items[i];
        if (!strcmp(key, "seed") || kind_mixes(kind, key) || strings_has(&chosen->splits, key) ||
            (i < data->axis_count && is_implied(chosen, data, measured, x, key))) {
            strings_add(&free_keys, key);
        }
    }
    slice_set slices = slices_find(data, measured, x, free_keys.items);
    slices_keep_longest(&slices);
    return slices;
}

/* ---- Axes ---- */

static void apply_choice(figure_axis *a, axis_choice chosen)
{
    if (chosen.label) {
        free(a->label);
        a->label = format_text("%s", chosen.label);
    }
    a->scale = chosen.scale && a->scale != SCALE_CATEGORIES ? chosen.scale : a->scale;
    a->from = chosen.from;
    a->to = chosen.to;
}

/* A prefix is of no help on an axis of many decades. */
static unit choose_unit(const figure *f, const view *v)
{
    const char *base = quantity_unit(v->y.quantity, v->rows.items[0]);
    const extent values = figure_y_extent(f);
    if (v->chosen->unit.size > 0) {
        return v->chosen->unit;
    }
    if (v->chosen->audience != FOR_PAPER || !(values.most < 1e5 * values.least)) {
        return unit_base(base);
    }
    const bool is_log = axis_scale_for(&f->y, values) == SCALE_LOG;
    return is_log ? unit_for_range(values.least, values.most, base) : unit_for(values.most, base);
}

/* Small shares would all lie on the floor of a linear axis. */
static axis_scale usual_scale(const figure *f, const view *v)
{
    const bool is_percent = strcmp(quantity_unit(v->y.quantity, v->rows.items[0]), "%") == 0;
    return is_percent ? (figure_y_extent(f).most < 50 ? SCALE_LOG : SCALE_LINEAR)
           : v->chosen->audience == FOR_PAPER ? SCALE_AUTOMATIC
                                              : SCALE_LOG;
}

static void finish_y(figure *f, const view *v)
{
    const quantity *q = v->y.quantity;
    f->y.scale = v->chosen->y_axis.scale ? v->chosen->y_axis.scale
                 : f->y.scale            ? f->y.scale
                                         : usual_scale(f, v);
    const unit in = choose_unit(f, v);
    f->y.label = quantity_label(v->chosen, v->data, q, v->rows, in);
    f->y.rule = strcmp(in.text, "%") == 0 ? 100 : q->is_ratio && strcmp(v->x, "threads") != 0;
    FOR_EACH_SERIES (s, f) {
        FOR_EACH_POINT (p, s) {
            p->y /= in.size;
            p->low /= in.size;
            p->high /= in.size;
            p->note = s->shape == SHAPE_BARS
                          ? format_text("%.*f",
                                        count_decimals(p->y, p->y < 1 || q->is_ratio ? 2 : 3), p->y)
                          : p->note;
        }
    }
}

figure figure_of(const figure_kind *kind, const choices *chosen, const slice_set *slices,
                 const slice *one)
{
    figure f = {.format = chosen->format, .mark = "doubtful"};
    const row_list rows = measured_rows(kind, chosen, slices->data, one->rows, slices->x);
    CLEANUP(view_close) view v = view_open(&f, slices, rows, chosen, kind->has_groups);
    v.y = (measure){chosen->y ? chosen->y : kind->y, RIVAL_CHOSEN};
    strings_take(&f.captions, slice_settings(slices, one, SETTINGS_SHARED));
    FOR_EACH_ROW (row, rows) {
        strings_include(&f.captions, row->folder->hardware);
    }
    if (rows.count > 0) {
        kind->add_series(&f, &v);
    }
    if (f.series_count > 0 && kind->y) {
        finish_y(&f, &v);
    }
    apply_choice(&f.x, chosen->x_axis);
    apply_choice(&f.y, chosen->y_axis);
    return f;
}
