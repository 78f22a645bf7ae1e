#include "report/figures.h"

#include "report/album.h"
#include "report/rivals.h"
#include "support/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* An input's path can be longer than a file's name may be. */
enum { LONGEST_SETTINGS_IN_NAME = 160 };

/* Two values of an axis other than the size are a comparison, and more are a curve. */
enum { FEWEST_OTHER_VALUES = 3 };

/* Logarithmic axes have no place for a rate of 0. */
static bool has_rate(const grid *layout, const dataset_row *row)
{
    (void)layout;
    return row->median_s > 0 && row->rate > 0;
}

static bool has_share(const grid *layout, const dataset_row *row)
{
    return has_rate(layout, row) && strtod(dataset_text(row, "ceiling_fraction"), NULL) > 0;
}

static bool has_rival(const grid *layout, const dataset_row *row)
{
    return rival_of(layout, row, RIVAL_ROLES[0]) || rival_of(layout, row, RIVAL_ROLES[1]);
}

static bool has_transfers(const grid *layout, const dataset_row *row)
{
    return has_rate(layout, row) && !dataset_is(row, "device", "cpu") &&
           *dataset_text(row, "total_s");
}

/* A row that was too ill-conditioned to judge is a skip, and its error says nothing. */
static bool has_error(const grid *layout, const dataset_row *row)
{
    return !layout->data->is_exact && *dataset_text(row, "error") &&
           !dataset_is(row, "status", "skip");
}

static const figure_kind KINDS[] = {
    {"rate", has_rate, .fewest_sizes = 1, .by_any_axis = true},
    {"time", has_rate, .fewest_sizes = 2, .compares = true},
    {"share", has_share, .fewest_sizes = 2, .by_any_axis = true},
    {"speedup", has_rival, .fewest_sizes = 2},
    {"transfers", has_transfers, .fewest_sizes = 2, .compares = true},
    {"error", has_error, .fewest_sizes = 2, .by_any_axis = true, .has_panels = true},
};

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
    bool is_new = record_include(taken, suffix);
    for (size_t copy = 2; !is_new; copy++) {
        char *numbered = format_text("%s-%zu", suffix, copy);
        is_new = record_include(taken, numbered);
        free(numbered);
    }
    free(suffix);
    return taken->cells[taken->count - 1];
}

static void add_figure(figure_list *list, const album *set, size_t slice, words *suffixes)
{
    const dataset *data = set->slicing.data;
    const size_t along = set->slicing.along;
    char *own = slice_settings(&set->slicing, slice, SETTINGS_DISTINCT);
    char *title = one_line(format_text("%s%s%s", data->problem, *own ? ": " : "", own));
    char *settings =
        format_text("%s%s%s%s", along ? "by " : "", along ? data->keys.cells[along] : "",
                    along && *own ? " " : "", own);
    char *name =
        format_text("%s-%s%s", data->problem, set->kind->name, claim_suffix(suffixes, settings));
    FILE *out = figure_list_add(list, (figure){set->kind->name, data->problem, name,
                                               .one_size = album_count_sizes(set, slice) == 1});
    album_write(out, set, slice, title);
    fclose(out);
    free(settings);
    free(title);
    free(own);
}

/* A survey would get a figure for every case. */
static bool is_worth_drawing(const album *set, size_t slice)
{
    const size_t fewest = set->slicing.along ? FEWEST_OTHER_VALUES : set->kind->fewest_sizes;
    const size_t sizes = album_count_sizes(set, slice);
    return sizes >= fewest && !(sizes == 1 && grid_is_survey(set->layout)) &&
           !(set->kind->compares && slice > 0 && album_has_one_variant(set, slice));
}

static void add_album(figure_list *list, const grid *layout, const figure_kind *kind, size_t along)
{
    const bool mixes_families = kind->has_panels && along == 0;
    album set = {kind, layout, slices_find(layout->data, along, mixes_families)};

    /* All kinds name a slice of the table alike. Other slices that are not drawn go first, so that
     * they lengthen no name. */
    if (along || mixes_families) {
        size_t kept = 0;
        for (size_t slice = 0; slice < set.slicing.count; slice++) {
            if (is_worth_drawing(&set, slice)) {
                set.slicing.models[kept++] = set.slicing.models[slice];
            }
        }
        set.slicing.count = kept;
    }
    words suffixes = {0};
    for (size_t slice = 0; slice < set.slicing.count; slice++) {
        if (is_worth_drawing(&set, slice)) {
            add_figure(list, &set, slice, &suffixes);
        }
    }
    record_free(&suffixes);
    slices_free(&set.slicing);
}

void figures_add(figure_list *list, const grid *layout)
{
    for (size_t along = 0; along < layout->data->axis_count; along++) {
        for (const figure_kind *kind = KINDS; kind < KINDS + sizeof KINDS / sizeof *KINDS; kind++) {
            if (along == 0 || kind->by_any_axis) {
                add_album(list, layout, kind, along);
            }
        }
    }
}
