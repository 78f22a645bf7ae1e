#include "report/figures.h"

#include "report/gnuplot.h"
#include "support/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* An input's path can be longer than a file's name may be. */
enum { LONGEST_SETTINGS_IN_NAME = 160 };

/* A script gets a results CSV whose one axis is the size, and four more columns of labels.
 * The title is last because gnuplot misreads an empty field at the end of a line. */
static const char *const BEFORE_SIZE[] = {"variant", "device", "threads", "cache", NULL};
static const char *const AFTER_SIZE[] = {"family",    "status",           "median_s",
                                         "ci_low_s",  "ci_high_s",        "rate",
                                         "rate_unit", "ceiling_fraction", NULL};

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

/* Returns the number of points. Logarithmic axes have no place for a size or a rate of 0. */
static size_t write_slice(FILE *out, const grid *layout, size_t slice, const char *title)
{
    const dataset *data = layout->slicing->data;
    char *shared = slice_settings(layout->slicing, slice, SETTINGS_SHARED);
    size_t points = 0;
    write_columns(out, data->keys.items[0], NULL);
    fputs("folder,hardware,settings,title\n", out);
    for (size_t i = 0; i < data->row_count; i++) {
        const dataset_row *row = &data->rows[i];
        if (row->size > 0 && row->rate > 0 && slice_holds(layout->slicing, slice, row) &&
            grid_shows(layout, row)) {
            write_columns(out, data->keys.items[0], row);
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

bool figures_draw(size_t *drawn, const grid *layout, const char *folder, failure *why)
{
    const char *problem = layout->slicing->data->problem;
    words suffixes = {0};
    bool ok = true;
    for (size_t slice = 0; ok && slice < layout->slicing->count; slice++) {
        FILE *data = tmpfile();
        if (!data) {
            ok = fail_errno(why, "temporary file");
            break;
        }
        char *own = slice_settings(layout->slicing, slice, SETTINGS_DISTINCT);
        char *title = one_line(format_text("%s%s%s", problem, *own ? ": " : "", own));
        if (write_slice(data, layout, slice, title) > 0) {
            char *path = format_text("%s/%s-rate%s", folder, problem, claim_suffix(&suffixes, own));
            ok = gnuplot_run("rate", data, path, why);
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
