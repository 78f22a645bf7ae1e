#include "report/album.h"

#include "report/gnuplot.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

/* A script gets a results CSV whose first axis runs along x, with more columns of labels. */
static const char *const BEFORE_AXES[] = {"variant", "role", "device", "threads", "cache", NULL};
static const char *const AFTER_AXES[] = {"family",           "status",  "median_s", "ci_low_s",
                                         "ci_high_s",        "total_s", "rate",     "rate_unit",
                                         "ceiling_fraction", "error",   "bound",    NULL};

static bool holds(const album *set, size_t slice, const dataset_row *row)
{
    return slice_holds(&set->slicing, slice, row) && grid_shows(set->layout, row);
}

/* Logarithmic axes have no place for a size of 0, a word or a polynomial. */
static double x_of(const album *set, const dataset_row *row)
{
    char *end = NULL;
    const double x = strtod(row->keys[set->slicing.along], &end);
    return *end || strpbrk(row->keys[set->slicing.along], "xXnN") ? 0 : x;
}

size_t album_count_sizes(const album *set, size_t slice)
{
    const dataset *data = set->slicing.data;
    words sizes = {0};
    for (const dataset_row *row = data->rows; row < data->rows + data->row_count; row++) {
        if (holds(set, slice, row) && x_of(set, row) > 0 && set->kind->is_point(set->layout, row)) {
            record_include(&sizes, row->keys[set->slicing.along]);
        }
    }
    record_free(&sizes);
    return sizes.count;
}

bool album_has_one_variant(const album *set, size_t slice)
{
    const dataset *data = set->slicing.data;
    const char *variant = data->rows[set->slicing.models[slice]].variant;
    for (const dataset_row *row = data->rows; row < data->rows + data->row_count; row++) {
        if (holds(set, slice, row) && strcmp(row->variant, variant) != 0) {
            return false;
        }
    }
    return true;
}

/* A caption that counts the rows without a point, or nothing. */
static char *describe_omitted(const album *set, size_t slice)
{
    const dataset *data = set->slicing.data;
    size_t failed = 0;
    size_t skipped = 0;
    for (const dataset_row *row = data->rows; row < data->rows + data->row_count; row++) {
        if (holds(set, slice, row) && !dataset_is(row, "status", "pass") &&
            !set->kind->is_point(set->layout, row)) {
            ++*(dataset_is(row, "status", "skip") ? &skipped : &failed);
        }
    }
    return failed + skipped == 0
               ? allocate(1, 1)
               : format_text("rows not drawn, which the table lists: %zu failed, %zu skipped",
                             failed, skipped);
}

/* Writes a row's values, or the columns' names if `row` is NULL. */
static void write_columns(FILE *out, const album *set, const dataset_row *row)
{
    const dataset *data = set->slicing.data;
    for (const char *const *name = BEFORE_AXES; *name; name++) {
        gnuplot_field(out, row ? dataset_text(row, *name) : *name, ',');
    }
    for (size_t i = 0; i < data->axis_count; i++) {
        const size_t axis = (set->slicing.along + i) % data->axis_count;
        gnuplot_field(out, row ? row->keys[axis] : data->keys.cells[axis], ',');
    }
    for (const char *const *name = AFTER_AXES; *name; name++) {
        gnuplot_field(out, row ? dataset_text(row, *name) : *name, ',');
    }
}

void album_write(FILE *out, const album *set, size_t slice, const char *title)
{
    const dataset *data = set->slicing.data;
    char *shared = slice_settings(&set->slicing, slice, SETTINGS_SHARED);
    char *omitted = describe_omitted(set, slice);
    char *unit = dataset_error_unit(data);
    char *problem = one_line_copy(data->problem);
    write_columns(out, set, NULL);
    fputs("problem,error_unit,folder,hardware,settings,omitted,title\n", out);
    for (const dataset_row *row = data->rows; row < data->rows + data->row_count; row++) {
        if (holds(set, slice, row) && x_of(set, row) > 0) {
            write_columns(out, set, row);
            gnuplot_fields(out, (const char *[]){problem, unit, row->folder->label,
                                                 row->folder->hardware, shared, omitted, NULL});
            gnuplot_field(out, title, '\n');
        }
    }
    free(problem);
    free(unit);
    free(omitted);
    free(shared);
}
