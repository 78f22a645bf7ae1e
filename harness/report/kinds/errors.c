/* Each variant's worst errors, and the bounds, with a panel for each family. */
#include "report/kinds/kinds.h"
#include "support/memory.h"

#include <stdlib.h>

static const unsigned BOUND_COLOUR = 0x808080;

/* NaN counts as infinite. */
static double error_of(const data_row *row)
{
    const double error = fabs(stored_number(row->stored, "error"));
    return isnan(error) ? INFINITY : error;
}

/* -1 if there is none to draw. */
static double bound_of(const data_row *row)
{
    const double bound = stored_number(row->stored, "bound");
    return isfinite(bound) && bound > 0 ? bound : -1;
}

static bool has_panels(const view *v)
{
    return strcmp(v->x, "family") != 0;
}

/* Adds the largest value at each place of each panel, in order. */
static void add_worst(series *s, const string_list *families, const view *v, row_list rows,
                      double (*value_of)(const data_row *))
{
    CLEANUP(groups_free)
    row_list *places = rows_group(rows, false, (char *[]){"family", (char *)v->x, NULL});
    FOR_EACH_GROUP (same_place, places) {
        const data_row *first = same_place->items[0];
        const double x = view_x(v, first);
        point p = {has_panels(v) ? strings_find(families, row_text(first, "family")) : 0, x, x,
                   .y = -1};
        FOR_EACH_ROW (row, *same_place) {
            p.y = p.low = p.high = fmax(p.y, value_of(row));
            p.marked |= s->shape != SHAPE_LIMIT && stored_failed(row->stored);
        }
        if (p.y >= 0) {
            series_add(s, p);
        }
    }
    if (s->count > 0) {
        qsort(s->points, s->count, sizeof *s->points, point_compare);
    }
}

static const point *find_point(const series *s, const point *wanted)
{
    return bsearch(wanted, s->points, s->count, sizeof *s->points, point_compare);
}

/* Two bounds share a line if they meet at some place and differ at none, so a variant that ran at
 * only some sizes needs no line of its own. */
static bool can_share(const series *line, const series *bound)
{
    size_t meet = 0;
    size_t differ = 0;
    FOR_EACH_POINT (p, bound) {
        const point *same_place = find_point(line, p);
        meet += same_place && same_place->y == p->y;
        differ += same_place && same_place->y != p->y;
    }
    return meet > 0 && differ == 0;
}

static void extend_line(series *line, const series *bound)
{
    const size_t sorted = line->count;
    FOR_EACH_POINT (p, bound) {
        if (!find_point(&(series){.points = line->points, .count = sorted}, p)) {
            series_add(line, *p);
        }
    }
    qsort(line->points, line->count, sizeof *line->points, point_compare);
}

/* Returns the number of the line that has this bound, which it takes over. */
static size_t merge_bound(figure *f, series bound)
{
    for (size_t line = 0; line < f->series_count; line++) {
        if (can_share(&f->series[line], &bound)) {
            extend_line(&f->series[line], &bound);
            free(bound.points);
            return line;
        }
    }
    figure_add_series(f, bound);
    return f->series_count - 1;
}

/* The longest list of names is left out if it is long. */
static char *label_bound(const string_list *names, size_t count, size_t line)
{
    enum { MOST_NAMES = 2 };
    size_t longest = 0;
    for (size_t i = 1; i < count; i++) {
        longest = names[i].count > names[longest].count ? i : longest;
    }
    if (count == 1 || (line == longest && names[line].count > MOST_NAMES)) {
        return format_text(count == 1 ? "bound" : "bound for the others");
    }
    string_list own = {0};
    strings_include_all(&own, &names[line]);
    AUTO_FREE char *joined = strings_join(&own, ", ");
    return format_text("bound for %s", joined);
}

static void add_bounds(figure *f, const string_list *families, const view *v)
{
    AUTO_FREE string_list *names = allocate(groups_count(v->curves), sizeof *names);
    FOR_EACH_GROUP (rows, v->curves) {
        series bound = {NULL, SHAPE_LIMIT, "", .style.colour = BOUND_COLOUR};
        add_worst(&bound, families, v, *rows, bound_of);
        if (bound.count > 0) {
            const char *variant = rows->items[0]->variant;
            strings_include(&names[merge_bound(f, bound)], label_or(v->chosen, variant, variant));
        }
    }
    for (size_t line = 0; line < f->series_count; line++) {
        f->series[line].label = label_bound(names, f->series_count, line);
    }
    for (size_t line = 0; line < f->series_count; line++) {
        strings_free(&names[line]);
    }
}

void add_errors(figure *f, view *v)
{
    const char *in = v->data->error_unit;
    f->y = (figure_axis){*in ? format_text("error (%s)", in) : format_text("error"),
                         .scale = SCALE_ERRORS};
    f->mark = "failed";
    CLEANUP(strings_free) string_list families = {0};
    FOR_EACH_ROW (row, v->rows) {
        if (has_panels(v) && strings_include(&families, row_text(row, "family"))) {
            strings_take(&f->panels, value_label(v->chosen, row, "family", false));
        }
    }
    if (families.count == 1 && v->chosen->audience == FOR_PAPER) {
        strings_free(&f->panels);
        f->panels = (string_list){0};
    }
    view_join(v, "threads");
    add_bounds(f, &families, v);
    FOR_EACH_GROUP (rows, v->curves) {
        series worst = view_series(v, rows->items[0]);
        add_worst(&worst, &families, v, *rows, error_of);
        figure_add_series(f, worst);
    }
}
