/* One figure from one CSV file, for those who run a script of scripts/plot themselves. */
#include "report/kinds.h"
#include "report/report.h"
#include "support/memory.h"
#include "support/numbers.h"

#include <stdlib.h>

typedef struct {
    figure_kind kind;
    const char *path;
    size_t x_axis;
    double paper_width;
    string_list columns, values; /* each filter's column, and its values as ",A,B," */
} request;

static bool parse_argument(request *asked, dataset *data, const char *key, const char *value,
                           failure *why)
{
    if (strcmp(key, "against") == 0) {
        asked->x_axis = strings_find(&data->case_keys, value);
        return asked->x_axis < data->axis_count ||
               refuse(why, "%s: there is no axis named %s", asked->path, value);
    }
    if (strcmp(key, "paper") == 0) {
        return parse_real(value, &asked->paper_width) ||
               refuse(why, "paper=%s is not a width in inches", value);
    }
    if (strcmp(key, "unit") == 0) {
        free(data->error_unit);
        data->error_unit = format_text("%s", value);
        return true;
    }
    strings_add(&asked->columns, key);
    strings_take(&asked->values, format_text(",%s,", value));
    return data->rows.count == 0 || table_require(data->rows.items[0]->stored->csv, key, why);
}

static bool parse_arguments(request *asked, dataset *data, char *const *arguments, failure *why)
{
    bool fine = true;
    for (; fine && *arguments; arguments++) {
        char *value = format_text("%s", *arguments);
        AUTO_FREE char *key = strsep(&value, "=");
        fine = value ? parse_argument(asked, data, key, value, why)
                     : refuse(why, "'%s' is not KEY=VALUES", key);
    }
    return fine;
}

static bool allows(const char *values, const char *value)
{
    AUTO_FREE char *wanted = format_text(",%s,", value);
    return strstr(values, wanted);
}

/* An axis that follows the size also goes by the size's name, as in m=n. */
static bool passes_filters(const request *asked, const slice_set *frame, const data_row *row)
{
    const string_list *keys = &frame->data->case_keys;
    bool passes = true;
    for (size_t i = 0; passes && i < asked->columns.count; i++) {
        const char *column = asked->columns.items[i];
        passes = allows(asked->values.items[i], row_text(row, column)) ||
                 (follows_size(frame, row, strings_find(keys, column)) &&
                  allows(asked->values.items[i], keys->items[asked->x_axis]));
    }
    return passes;
}

/* More sizes are better, and then fewer axes that follow the size. */
static size_t merit(const slice_set *slices, const slice *one)
{
    char *const size[] = {slices->data->case_keys.items[slices->x_axis], NULL};
    CLEANUP(groups_free) row_list *sizes = rows_group(one->rows, false, size);
    const size_t count = groups_count(sizes);
    return count * slices->data->axis_count - count_following(slices, one->example);
}

static bool write_slice(const request *asked, const slice_set *slices, size_t candidates,
                        failure *why)
{
    const row_list rows = slices->items->rows;
    CLEANUP(figure_free)
    figure f = figure_of(asked->kind, slices, slices->items, asked->paper_width);
    f.title = format_text("%s", slices->data->problem);
    if (rows.count < candidates) {
        fprintf(stderr, "drawing %s; other rows left out: %zu (choose with KEY=VALUE)\n",
                f.captions.items[0], candidates - rows.count);
    }
    const bool fine =
        (f.series_count > f.limit_count ||
         refuse(why, "%s: there is nothing to draw", asked->path)) &&
        (asked->kind != KIND_ERROR || f.sizes.count > 1 ||
         refuse(why, "%s: there is only one size with %s", asked->path, f.captions.items[0]));
    if (fine) {
        gnuplot_write(stdout, &f);
    }
    return fine;
}

static bool select_and_write(const request *asked, const dataset *data, failure *why)
{
    const slice_set frame = {data, .x_axis = asked->x_axis};
    row_list rows = {0};
    FOR_EACH_ROW (row, data->rows) {
        if (is_measured(asked->kind, &frame, row) && passes_filters(asked, &frame, row)) {
            rows_add(&rows, row);
        }
    }
    CLEANUP(slices_free)
    slice_set slices = slices_find(data, rows, asked->x_axis, asked->kind == KIND_ERROR);
    for (size_t last = slices.count; last-- > 1;) {
        const slice *one = &slices.items[last];
        slices_remove(&slices, merit(&slices, one) > merit(&slices, one - 1) ? last - 1 : last);
    }
    const bool fine = slices.count > 0 ? write_slice(asked, &slices, rows.count, why)
                                       : refuse(why, "%s: no row with %s%s", asked->path,
                                                asked->kind == KIND_ERROR ? "an error" : "a time",
                                                asked->columns.count ? " has these settings" : "");
    free(rows.items);
    return fine;
}

bool report_series(const char *kind, const char *path, char *const *arguments, failure *why)
{
    request asked = {.path = path};
    while (strcmp(KINDS[asked.kind].name, kind) != 0) {
        if (++asked.kind == KIND_COUNT) {
            return refuse(why, "there is no kind of figure '%s'", kind);
        }
    }
    report_folder folder = {.prefix = "", .label = "", .hardware = ""};
    CLEANUP(dataset_free) dataset data = {0};
    const bool fine = stored_read_file(&folder.stored, path, why) &&
                      dataset_gather(&data, folder.stored.problems->name, &folder, 1, why) &&
                      parse_arguments(&asked, &data, arguments, why) &&
                      select_and_write(&asked, &data, why);
    strings_free(&asked.columns);
    strings_free(&asked.values);
    stored_free(&folder.stored);
    return fine;
}
