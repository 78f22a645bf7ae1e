/* Which figures a problem gets in a report, and what they are called. */
#include "report/kinds.h"
#include "support/memory.h"

#include <ctype.h>
#include <stdlib.h>

/* An input's path can be longer than a file's name may be. */
enum { LONGEST_SETTINGS_IN_NAME = 160 };

/* Two values of an axis other than the size are a comparison, and more are a curve. */
enum { FEWEST_OTHER_VALUES = 3 };

/* The places on the x axis at which a figure has a point. Beside the transfers, the CPU's curve is
 * only for comparison. */
static size_t count_sizes(figure_kind kind, const figure *f)
{
    series all = {0};
    for (size_t s = f->limit_count; s < f->series_count; s++) {
        const bool counts = kind != KIND_TRANSFERS || strcmp(f->series[s].variant, "cpu") != 0;
        for (size_t i = 0; counts && i < f->series[s].count; i++) {
            series_point(&all, 0, f->series[s].points[i].x);
        }
    }
    free(all.points);
    return all.count;
}

/* A survey would get a figure for every case. */
static bool is_worth_drawing(figure_kind kind, const slice_set *slices, const slice *one,
                             bool survey)
{
    bool one_variant = true;
    FOR_EACH_ROW (row, one->rows) {
        one_variant &= !strcmp(row->variant, one->example->variant);
    }
    CLEANUP(figure_free) figure f = figure_of(kind, slices, one, 0);
    const size_t sizes = count_sizes(kind, &f);
    return sizes >= (slices->x_axis ? FEWEST_OTHER_VALUES : KINDS[kind].fewest_sizes) &&
           !(sizes == 1 && survey) && !(KINDS[kind].compares && one > slices->items && one_variant);
}

/* "op=mul, pad=8" becomes "-op-mul-pad-8", with a number after it if that is taken. */
static const char *claim_suffix(string_list *taken, const char *text)
{
    AUTO_FREE char *suffix =
        format_text("%s%.*s", *text ? "-" : "", LONGEST_SETTINGS_IN_NAME, text);
    size_t length = 0;
    for (const char *c = suffix; *c; c++) {
        if (isalnum((unsigned char)*c) || strchr("._", *c)) {
            suffix[length++] = *c;
        } else if (length == 0 || suffix[length - 1] != '-') {
            suffix[length++] = '-';
        }
    }
    suffix[length] = '\0';
    bool is_new = strings_include(taken, suffix);
    for (size_t copy = 2; !is_new; copy++) {
        AUTO_FREE char *numbered = format_text("%s-%zu", suffix, copy);
        is_new = strings_include(taken, numbered);
    }
    return taken->items[taken->count - 1];
}

/* A figure of errors has a point for a failed row that was checked. */
static void note_omitted(figure *f, figure_kind kind, const slice *one)
{
    size_t failed = 0;
    size_t skipped = 0;
    FOR_EACH_ROW (row, one->rows) {
        failed += stored_failed(row->stored) && !(kind == KIND_ERROR && *row_text(row, "error"));
        skipped += row->stored->status == ROW_SKIP;
    }
    if (failed + skipped > 0) {
        strings_take(&f->captions,
                     format_text("rows not drawn, which the table lists: %zu failed, %zu skipped",
                                 failed, skipped));
    }
}

static figure make_figure(figure_kind kind, const slice_set *slices, const slice *one,
                          string_list *suffixes)
{
    const dataset *data = slices->data;
    const char *axis = data->case_keys.items[slices->x_axis];
    AUTO_FREE char *own = slice_settings(slices, one, SETTINGS_DISTINCT);
    AUTO_FREE char *suffix = slices->x_axis ? format_text("by %s%s%s", axis, *own ? " " : "", own)
                                            : format_text("%s", own);
    figure f = figure_of(kind, slices, one, 0);
    f.name =
        format_text("%s-%s%s", data->problem, KINDS[kind].name, claim_suffix(suffixes, suffix));
    f.subject = data->problem;
    f.title = format_text("%s%s%s", data->problem, *own ? ": " : "", own);
    f.one_size = count_sizes(kind, &f) == 1;
    note_omitted(&f, kind, one);
    return f;
}

static void add_figures(figure_list *list, const dataset *data, figure_kind kind, size_t x_axis,
                        bool survey)
{
    const bool mixes_families = kind == KIND_ERROR && x_axis == 0;
    CLEANUP(slices_free) slice_set slices = slices_find(data, data->rows, x_axis, mixes_families);

    /* All kinds name a slice of the table alike. Other slices that are not drawn go first, so that
     * they lengthen no name. */
    for (size_t i = slices.count; (x_axis || mixes_families) && i > 0; i--) {
        if (!is_worth_drawing(kind, &slices, &slices.items[i - 1], survey)) {
            slices_remove(&slices, i - 1);
        }
    }
    CLEANUP(strings_free) string_list suffixes = {0};
    for (const slice *one = slices.items; one < slices.items + slices.count; one++) {
        if (is_worth_drawing(kind, &slices, one, survey)) {
            figure_list_add(list, make_figure(kind, &slices, one, &suffixes));
        }
    }
}

void add_problem_figures(figure_list *list, const dataset *data)
{
    const bool survey = is_survey(data);
    for (size_t x_axis = 0; x_axis < data->axis_count; x_axis++) {
        for (figure_kind kind = 0; kind < KIND_COUNT; kind++) {
            if ((x_axis == 0 || KINDS[kind].by_any_axis) &&
                !(kind == KIND_ERROR && data->is_exact)) {
                add_figures(list, data, kind, x_axis, survey);
            }
        }
    }
}
