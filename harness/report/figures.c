#include "report/figures.h"

#include "report/kinds/kinds.h"
#include "support/memory.h"

#include <ctype.h>
#include <stdlib.h>

/* An input's path can be longer than a file's name may be. */
enum { LONGEST_SETTINGS_IN_NAME = 160 };

/* Two values of an axis other than the size are a comparison, and more are a curve. */
enum { FEWEST_OTHER_VALUES = 3 };

typedef struct {
    kind_id kind;
    unsigned fewest_sizes;
    bool compares;    /* past the first slice, it is drawn only for several variants */
    bool by_any_axis; /* it is also drawn against other axes than the size */
} figure_rule;

static const figure_rule RULES[] = {
    {KIND_RATE, 1, .by_any_axis = true},   {KIND_TIME, 2, .compares = true},
    {KIND_SHARE, 2, .by_any_axis = true},  {KIND_SPEEDUP, .fewest_sizes = 2},
    {KIND_TRANSFERS, 2, .compares = true}, {KIND_ERROR, 2, .by_any_axis = true},
};

static const choices USUAL = {0};

/* The places on the x axis at which a figure has a point. Beside the transfers, the CPU's curve is
 * only for comparison. */
static size_t count_sizes(kind_id kind, const figure *f)
{
    value_list sizes = {0};
    FOR_EACH_SERIES (s, f) {
        const bool counts =
            s->shape != SHAPE_LIMIT && (kind != KIND_TRANSFERS || strcmp(s->variant, "cpu") != 0);
        for (size_t i = 0; counts && i < s->count; i++) {
            values_add(&sizes, s->points[i].x);
        }
    }
    values_sort_distinct(&sizes);
    free(sizes.items);
    return sizes.count;
}

/* A figure of errors has a point for a failed row that was checked. */
static void note_omitted(figure *f, kind_id kind, row_list rows)
{
    size_t failed = 0;
    size_t skipped = 0;
    FOR_EACH_ROW (row, rows) {
        failed += stored_failed(row->stored) && !(kind == KIND_ERROR && *row_text(row, "error"));
        skipped += row->stored->status == ROW_SKIP;
    }
    if (failed + skipped > 0) {
        strings_take(&f->captions,
                     format_text("rows not drawn, which the table lists: %zu failed, %zu skipped",
                                 failed, skipped));
    }
}

/* ---- Every slice ---- */

/* A survey would get a figure for every case. */
static bool is_worth_drawing(const figure_rule *rule, const slice_set *slices, const slice *one,
                             bool survey)
{
    bool one_variant = true;
    FOR_EACH_ROW (row, one->rows) {
        one_variant &= !strcmp(row->variant, one->example->variant);
    }
    const size_t fewest = slices->x_key ? FEWEST_OTHER_VALUES : survey ? 2 : rule->fewest_sizes;
    if (one->rows.count < fewest || (rule->compares && one > slices->items && one_variant)) {
        return false;
    }
    CLEANUP(figure_free) figure f = figure_of(&KINDS[rule->kind], &USUAL, slices, one);
    return count_sizes(rule->kind, &f) >= fewest;
}

/* "op=mul, pad=8" becomes "-op-mul-pad-8", with a number after it if that is taken. `taken` counts
 * the claims on each. */
static char *claim_suffix(json_t *taken, const char *text)
{
    char *suffix = format_text("%s%.*s", *text ? "-" : "", LONGEST_SETTINGS_IN_NAME, text);
    size_t length = 0;
    for (const char *c = suffix; *c; c++) {
        if (isalnum((unsigned char)*c) || strchr("._", *c)) {
            suffix[length++] = *c;
        } else if (length == 0 || suffix[length - 1] != '-') {
            suffix[length++] = '-';
        }
    }
    suffix[length] = '\0';
    for (json_t *claims; (claims = json_object_get(taken, suffix));) {
        json_integer_set(claims, json_integer_value(claims) + 1);
        suffix = extend_text(suffix, "-%lld", json_integer_value(claims));
    }
    json_object_set_new(taken, suffix, json_integer(1));
    return suffix;
}

static figure make_figure(kind_id kind, const slice_set *slices, const slice *one, json_t *suffixes)
{
    const dataset *data = slices->data;
    AUTO_FREE char *own = slice_settings(slices, one, SETTINGS_DISTINCT);
    AUTO_FREE char *description = slices->x_key
                                      ? format_text("by %s%s%s", slices->x, *own ? " " : "", own)
                                      : format_text("%s", own);
    AUTO_FREE char *suffix = claim_suffix(suffixes, description);
    figure f = figure_of(&KINDS[kind], &USUAL, slices, one);
    f.name = format_text("%s-%s%s", data->problem, KINDS[kind].name, suffix);
    f.subject = data->problem;
    f.title = format_text("%s%s%s", data->problem, *own ? ": " : "", own);
    f.one_size = count_sizes(kind, &f) == 1;
    note_omitted(&f, kind, one->rows);
    return f;
}

static void add_figures(figure_list *list, const dataset *data, const figure_rule *rule,
                        size_t axis, bool survey, size_t most)
{
    const bool mixes_families = rule->kind == KIND_ERROR && axis == 0;
    CLEANUP(slices_free)
    slice_set slices = slices_find(data, data->rows, data->case_keys.items[axis],
                                   (char *[]){mixes_families ? "family" : NULL, NULL});

    /* All kinds name a slice of the table alike. Other slices that are not drawn go first, so that
     * they lengthen no name. */
    if (axis || mixes_families) {
        AUTO_FREE bool *kept = allocate(slices.count, sizeof *kept);
        for (size_t i = 0; i < slices.count; i++) {
            kept[i] = is_worth_drawing(rule, &slices, &slices.items[i], survey);
        }
        slices_keep(&slices, kept);
    }
    json_auto_t *suffixes = json_object();
    for (const slice *one = slices.items; one < slices.items + slices.count && list->count <= most;
         one++) {
        if (is_worth_drawing(rule, &slices, one, survey)) {
            figure_list_add(list, make_figure(rule->kind, &slices, one, suffixes));
        }
    }
}

void add_problem_figures(figure_list *list, const dataset *data, size_t most)
{
    CLEANUP(slices_free) slice_set by_size = slices_by_size(data);
    const bool survey = is_survey(&by_size);
    for (size_t axis = 0; axis < data->axis_count; axis++) {
        for (const figure_rule *rule = RULES; rule < RULES + sizeof RULES / sizeof *RULES; rule++) {
            if ((axis == 0 || rule->by_any_axis) && !(rule->kind == KIND_ERROR && data->is_exact) &&
                list->count <= most) {
                add_figures(list, data, rule, axis, survey, most);
            }
        }
    }
}

/* ---- The overview ---- */

static void note_seeds(figure *f, kind_id kind, row_list rows)
{
    const size_t count = rows_count_values(rows, "seed");
    if (count > 1 && kind != KIND_SCATTER && kind != KIND_TUNING) {
        strings_take(&f->captions, format_text("the %s of %zu seeds",
                                               kind == KIND_ERROR ? "worst" : "median", count));
    }
}

/* Returns whether the figure has `fewest` sizes, without which it is not added. */
static bool add_overview(figure_list *list, const dataset *data, row_list rows, kind_id id,
                         const quantity *y, size_t fewest)
{
    const figure_kind *kind = &KINDS[id];
    const choices chosen = {.y = y};
    CLEANUP(slices_free)
    slice_set slices = main_slice(kind, &chosen, data, rows, data->case_keys.items[0]);
    figure f = slices.count ? figure_of(kind, &chosen, &slices, slices.items) : (figure){0};
    if (slices.count == 0 || count_sizes(id, &f) < fewest) {
        figure_free(&f);
        return false;
    }
    f.name = format_text("%s-%s", data->problem, kind->name);
    f.subject = data->problem;
    f.title = format_text("%s", data->problem);
    note_seeds(&f, id, slices.items->rows);
    note_omitted(&f, id, data->rows);
    figure_list_add(list, f);
    return true;
}

/* The trials, and the variants that they are set against. */
static void add_tuning_overview(figure_list *list, const dataset *data)
{
    CLEANUP(rows_free) row_list all = {0};
    for (size_t i = 0; i < data->stored_count; i++) {
        rows_add(&all, &data->storage[i]);
    }
    add_overview(list, data, all, KIND_TUNING, NULL, 1);
}

/* A survey has no curves, so each of its cases is a point. */
void add_overview_figures(figure_list *list, const dataset *data)
{
    CLEANUP(slices_free)
    slice_set pooled =
        slices_find(data, data->rows, data->case_keys.items[0], (char *[]){"seed", NULL});

    const row_list rows = data->rows;
    const size_t fewest = is_survey(&pooled) ? FEWEST_OTHER_VALUES : 1;
    if (add_overview(list, data, rows, KIND_RATE, NULL, fewest)) {
        add_overview(list, data, rows, KIND_SPEEDUP, NULL, 1);
    } else if (!add_overview(list, data, rows, KIND_SCATTER, &QUANTITIES[QUANTITY_SHARE], 1)) {
        add_overview(list, data, rows, KIND_SCATTER, NULL, 1);
    }
    if (!data->is_exact) {
        add_overview(list, data, rows, KIND_ERROR, NULL, 2);
    }
    if (data->trials.count > 0) {
        add_tuning_overview(list, data);
    }
}
