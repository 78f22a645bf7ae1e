#include "report/headline.h"

#include "plan/catalog.h"
#include "problems/problems.h"
#include "report/rivals.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A problem is quoted at its largest size, unless it has a usual one. These are fixed, so that no
 * run is quoted at whichever size came out best. */
static double wanted_size(const char *problem)
{
    static const struct {
        const char *problem;
        double size;
    } sizes[] = {{"gf256-mul", 16384},
                 {"gf256-rref", 16384},
                 {"tridiag-eig", 2048},
                 {"det", 8},
                 {"lyra2", 0x1p22}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        if (!strcmp(problem, sizes[i].problem)) {
            return sizes[i].size;
        }
    }
    return 0x1p63;
}

static bool is_nearer(const dataset_row *row, const dataset_row *other, double size)
{
    return !other || fabs(log(row->size / size)) < fabs(log(other->size / size));
}

static bool is_point(const grid *layout, const dataset_row *row)
{
    return row->size > 0 && row->median_s > 0 && grid_shows(layout, row);
}

static bool holds(const headline *top, const dataset_row *row)
{
    return row->folder == top->row->folder && !strcmp(row->variant, top->row->variant) &&
           !strcmp(row->threads, top->row->threads) &&
           slice_holds(top->layout->slicing, top->slice, row) && is_point(top->layout, row);
}

/* Moves to the point nearest the wanted size, and returns the number of points. */
static size_t settle(headline *top)
{
    const dataset *data = top->layout->data;
    size_t points = 0;
    for (const dataset_row *row = data->rows; row < data->rows + data->row_count; row++) {
        if (holds(top, row)) {
            points++;
            top->row = is_nearer(row, top->row, wanted_size(data->problem)) ? row : top->row;
        }
    }
    return points;
}

headline headline_find(const grid *layout, const source *folder, const char *variant)
{
    const dataset *data = layout->data;
    headline best = {.layout = layout};
    size_t most = 0;
    for (const dataset_row *row = data->rows; row < data->rows + data->row_count; row++) {
        if (row->folder != folder || strcmp(row->variant, variant) != 0 || !is_point(layout, row)) {
            continue;
        }
        headline top = {layout, slices_first_with(layout->slicing, row), row};
        const size_t points = settle(&top);
        if (!best.row || points > most ||
            (points == most && strtod(row->threads, NULL) < strtod(best.row->threads, NULL))) {
            best = top;
            most = points;
        }
    }
    return best;
}

const dataset_row *headline_rival(const headline *top, const dataset_row *row, const char *role)
{
    return holds(top, row) ? rival_of(top->layout, row, role) : NULL;
}

const dataset_row *headline_compared(const headline *top, const char *role)
{
    const dataset *data = top->layout->data;
    const dataset_row *best = NULL;
    for (const dataset_row *row = data->rows; row < data->rows + data->row_count; row++) {
        if (headline_rival(top, row, role) && is_nearer(row, best, top->row->size)) {
            best = row;
        }
    }
    return best;
}

/* For a choice, all its values. The axes of a plug-in's problem have none that is known here. */
static const char *default_of(const char *problem, const char *key)
{
    static const char *const shared[][2] = {{"family", "random"}, {"seed", "1"}, {"cache", "cold"}};
    for (size_t i = 0; i < sizeof shared / sizeof *shared; i++) {
        if (!strcmp(key, shared[i][0])) {
            return shared[i][1];
        }
    }
    const assay_problem *known = builtin_problem(problem);
    FOR_EACH (assay_axis, axis, known ? known->axes : NULL) {
        if (!strcmp(axis->name, key)) {
            return axis->preset;
        }
    }
    return "";
}

static bool is_default(const char *value, const char *preset)
{
    return strlen(value) == strcspn(preset, ",") && !strncmp(value, preset, strlen(value));
}

char *headline_case(const headline *top)
{
    const dataset *data = top->layout->data;
    words settings = {0};
    for (size_t key = 0; key < data->keys.count; key++) {
        const char *preset = default_of(data->problem, data->keys.cells[key]);
        const char *value = top->row->keys[key];
        const bool follows = !strcmp(value, dataset_text(top->row, preset));
        if (key == 0 || (*value && !follows && !is_default(value, preset))) {
            words_take(&settings, format_text("%s=%s", data->keys.cells[key], value));
        }
    }
    return words_into_line(&settings, ", ");
}

char *headline_missing(const char *before, const words *present)
{
    words missing = {0};
    for (const assay_problem *const *known = builtin_problems; *known; known++) {
        if (record_find(present, (*known)->name) == present->count) {
            record_include(&missing, (*known)->name);
        }
    }
    char *names = words_into_line(&missing, ", ");
    char *text = format_text("%s%s", *names ? before : "", names);
    free(names);
    return text;
}
