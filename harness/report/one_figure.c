/* One figure from one CSV file, for those who run a script of scripts/plot themselves. */
#include "report/data/configurations.h"
#include "report/data/filter.h"
#include "report/draw/gnuplot.h"
#include "report/kinds/kinds.h"
#include "report/report.h"
#include "support/memory.h"
#include "support/numbers.h"
#include "support/prefix.h"

#include <stdlib.h>

static const double PANEL_FONT_SIZE = 7;

typedef struct {
    const figure_kind *kind;
    dataset data;
    const char *x;
    choices chosen;
    filter_list filters;
} script_request;

/* What follows "KEY=", or NULL. */
static const char *value_after(const char *argument, const char *key)
{
    return starts_with(argument, key) ? argument + strlen(key) : NULL;
}

static bool parse_argument(script_request *asked, const char *argument, failure *why)
{
    const char *axis = value_after(argument, "against=");
    const char *width = value_after(argument, "paper=");
    const char *error_unit = value_after(argument, "unit=");
    if (axis) {
        asked->x = axis;
        return strings_find(&asked->data.case_keys, axis) < asked->data.axis_count ||
               refuse(why, "there is no axis named %s", axis);
    }
    if (width) {
        page_format *format = &asked->chosen.format;
        const bool fine = parse_real(width, &format->width);
        asked->chosen.audience = format->width > 0 ? FOR_PANEL : FOR_REPORT;
        format->font_size = format->width > 0 ? PANEL_FONT_SIZE : 0;
        return fine || refuse(why, "%s is not a width in inches", argument);
    }
    if (error_unit) {
        free(asked->data.error_unit);
        asked->data.error_unit = format_text("%s", error_unit);
        return true;
    }
    return filters_add_setting(&asked->filters, argument, why);
}

static bool print_slice(const script_request *asked, const slice_set *slices, const char *output,
                        failure *why)
{
    CLEANUP(figure_free) figure f = figure_of(asked->kind, &asked->chosen, slices, slices->items);
    f.title = asked->chosen.audience == FOR_REPORT ? format_text("%s", asked->data.problem) : NULL;
    size_t measured = 0;
    FOR_EACH_ROW (row, asked->data.rows) {
        measured += is_measured(asked->kind, &asked->chosen, &asked->data, asked->x, row);
    }
    if (slices->items->rows.count < measured) {
        fprintf(stderr, "drawing %s; other rows left out: %zu (choose with KEY=VALUE)\n",
                f.captions.items[0], measured - slices->items->rows.count);
    }
    if (!figure_has_data(&f)) {
        return refuse(why, "there is nothing to draw");
    }
    return !asked->kind->y && f.x.categories.count == 1
               ? refuse(why, "there is only one size with %s", f.captions.items[0])
               : gnuplot_print(stdout, &f, output, why);
}

static bool select_and_print(script_request *asked, const char *output, char *const *arguments,
                             failure *why)
{
    dataset *data = &asked->data;
    asked->x = data->case_keys.items[0];
    asked->filters = (filter_list){data, .is_strict = true};
    for (; *arguments; arguments++) {
        if (!parse_argument(asked, *arguments, why)) {
            return false;
        }
    }
    CLEANUP(rows_free) row_list all = data->rows;
    data->rows = filters_select(&asked->filters, all);
    fold_configurations(data, asked->x);
    CLEANUP(slices_free)
    slice_set slices = main_slice(asked->kind, &asked->chosen, data, data->rows, asked->x);
    return slices.count > 0
               ? print_slice(asked, &slices, output, why)
               : refuse(why, "no row with %s%s", asked->kind->y ? "a time" : "an error",
                        asked->filters.count ? " has these settings" : "");
}

bool report_commands(const char *kind, const char *path, const char *output, char *const *arguments,
                     failure *why)
{
    script_request asked = {.kind = kind_named(kind, why)};
    report_folder folder = {.prefix = "", .label = "", .hardware = ""};
    const bool fine =
        asked.kind && stored_read_file(&folder.stored, path, why) &&
        dataset_gather(&asked.data, folder.stored.problems->name, &folder, 1, why) &&
        (select_and_print(&asked, output, arguments, why) || fail_at(why, "%s", path));
    filters_free(&asked.filters);
    dataset_free(&asked.data);
    stored_free(&folder.stored);
    return fine;
}
