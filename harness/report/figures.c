#include "report/figures.h"

#include "report/gnuplot.h"
#include "support/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* An input's path can be longer than a file's name may be. */
enum { LONGEST_SETTINGS_IN_NAME = 160 };

/* A script gets a results CSV whose one axis is the size, and five more columns of labels.
 * The title is last because gnuplot misreads an empty field at the end of a line. */
static const char *const BEFORE_SIZE[] = {"variant", "device", "threads", "cache", NULL};
static const char *const AFTER_SIZE[] = {"family",    "status", "median_s",  "ci_low_s",
                                         "ci_high_s", "rate",   "rate_unit", "ceiling_fraction",
                                         "error",     "bound",  NULL};

typedef struct {
    const char *name; /* of the script, and in the figure's file name */
    bool (*is_point)(const dataset_row *row);
    const slices *slicing;
    const grid *layout;
    const char *error_unit;
} figure_kind;

/* Logarithmic axes have no place for a size or a rate of 0. */
static bool has_rate(const dataset_row *row)
{
    return row->size > 0 && row->rate > 0;
}

static bool has_error(const dataset_row *row)
{
    return row->size > 0 && *dataset_text(row, "error");
}

static bool shows(const figure_kind *kind, size_t slice, const dataset_row *row)
{
    return kind->is_point(row) && slice_holds(kind->slicing, slice, row) &&
           grid_shows(kind->layout, row);
}

/* Writes a row's values, or the columns' names if `row` is NULL. */
static void write_columns(FILE *out, const char *size_name, const dataset_row *row)
{
    const char *const size[] = {size_name, NULL};
    const char *const *const groups[] = {BEFORE_SIZE, size, AFTER_SIZE, NULL};
    for (size_t i = 0; groups[i]; i++) {
        for (const char *const *name = groups[i]; *name; name++) {
            gnuplot_field(out, row ? dataset_text(row, *name) : *name, ',');
        }
    }
}

/* Returns the number of points. */
static size_t write_slice(FILE *out, const figure_kind *kind, size_t slice, const char *title)
{
    const dataset *data = kind->slicing->data;
    char *shared = slice_settings(kind->slicing, slice, SETTINGS_SHARED);
    size_t points = 0;
    write_columns(out, data->keys.items[0], NULL);
    fputs("error_unit,folder,hardware,settings,title\n", out);
    for (size_t i = 0; i < data->row_count; i++) {
        const dataset_row *row = &data->rows[i];
        if (shows(kind, slice, row)) {
            write_columns(out, data->keys.items[0], row);
            gnuplot_field(out, kind->error_unit, ',');
            gnuplot_field(out, row->folder->label, ',');
            gnuplot_field(out, row->folder->hardware, ',');
            gnuplot_field(out, shared, ',');
            gnuplot_field(out, title, '\n');
            points++;
        }
    }
    free(shared);
    return points;
}

/* "op=mul, pad=8" becomes "-op-mul-pad-8", with a number after it if that is taken. */
static const char *claim_suffix(words *taken, const char *settings)
{
    char *suffix = format_text("%s%.*s", *settings ? "-" : "", LONGEST_SETTINGS_IN_NAME, settings);
    size_t length = 0;
    for (const char *c = suffix; *c; c++) {
        if (isalnum((unsigned char)*c) || strchr("._", *c)) {
            suffix[length++] = *c;
        } else if (length == 0 || suffix[length - 1] != '-') {
            suffix[length++] = '-';
        }
    }
    suffix[length] = '\0';
    const size_t position = taken->count;
    for (size_t copy = 2, found = words_include(taken, suffix); found != position; copy++) {
        char *numbered = format_text("%s-%zu", suffix, copy);
        found = words_include(taken, numbered);
        free(numbered);
    }
    free(suffix);
    return taken->items[position];
}

static bool draw_slices(size_t *drawn, const figure_kind *kind, const char *folder, failure *why)
{
    const char *problem = kind->slicing->data->problem;
    words suffixes = {0};
    bool ok = true;
    for (size_t slice = 0; ok && slice < kind->slicing->count; slice++) {
        FILE *data = tmpfile();
        if (!data) {
            ok = fail_errno(why, "temporary file");
            break;
        }
        char *own = slice_settings(kind->slicing, slice, SETTINGS_DISTINCT);
        char *title = one_line(format_text("%s%s%s", problem, *own ? ": " : "", own));
        if (write_slice(data, kind, slice, title) > 0) {
            char *path = format_text("%s/%s-%s%s", folder, problem, kind->name,
                                     claim_suffix(&suffixes, own));
            ok = gnuplot_run(kind->name, data, path, why);
            *drawn += ok;
            free(path);
        }
        free(title);
        free(own);
        fclose(data);
    }
    words_free(&suffixes);
    return ok;
}

static bool has_two_sizes(const figure_kind *kind, size_t slice)
{
    const dataset *data = kind->slicing->data;
    const dataset_row *first = NULL;
    for (size_t i = 0; i < data->row_count; i++) {
        const dataset_row *row = &data->rows[i];
        if ((!first || row->size != first->size) && shows(kind, slice, row)) {
            if (first) {
                return true;
            }
            first = row;
        }
    }
    return false;
}

/* Overlaid folders should agree. If they do not, the axis names every unit. */
static char *error_unit(const dataset *data)
{
    words units = {0};
    for (size_t i = 0; i < data->row_count; i++) {
        const char *unit = source_error_unit(data->rows[i].folder, data->problem);
        if (unit && *unit) {
            words_include(&units, unit);
        }
    }
    char *text = words_join(&units, " or ");
    words_free(&units);
    return one_line(text);
}

static bool draw_errors(size_t *drawn, const grid *layout, const char *folder, failure *why)
{
    const dataset *data = layout->slicing->data;
    slices slicing = slices_find_across_families(data);
    char *unit = error_unit(data);
    const figure_kind errors = {"error", has_error, &slicing, layout, unit};

    /* Slices that are not drawn go first, so that they lengthen no figure's name. */
    size_t kept = 0;
    for (size_t slice = 0; slice < slicing.count; slice++) {
        if (has_two_sizes(&errors, slice)) {
            slicing.models[kept++] = slicing.models[slice];
        }
    }
    slicing.count = kept;

    const bool ok = draw_slices(drawn, &errors, folder, why);
    free(unit);
    slices_free(&slicing);
    return ok;
}

static bool is_exact(const dataset *data)
{
    for (size_t i = 0; i < data->row_count; i++) {
        if (data->rows[i].bound > 0) {
            return false;
        }
    }
    return true;
}

bool figures_draw(size_t *drawn, const grid *layout, const char *folder, failure *why)
{
    const figure_kind rates = {"rate", has_rate, layout->slicing, layout, ""};
    return draw_slices(drawn, &rates, folder, why) &&
           (is_exact(layout->slicing->data) || draw_errors(drawn, layout, folder, why));
}
