/* Each variant's worst errors, and the bounds, with a panel for each family. */
#include "report/kinds.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>

static point *point_of(series *s, const figure *f, const slice_set *slices, const data_row *row)
{
    return series_point(s, strings_find(&f->panels, row_text(row, "family")), x_value(slices, row));
}

/* Two bounds share a line if they meet at some place and differ at none, so a variant that ran at
 * only some sizes needs no line of its own. */
static bool can_share(const series *a, const series *b)
{
    size_t meet = 0;
    size_t differ = 0;
    for (const point *p = a->points; p < a->points + a->count; p++) {
        for (const point *q = b->points; q < b->points + b->count; q++) {
            *(p->y == q->y ? &meet : &differ) += p->panel == q->panel && p->x == q->x;
        }
    }
    return meet > 0 && differ == 0;
}

/* Returns the number of the line that has this bound, which it frees. */
static size_t merge_bound(figure *f, series bound)
{
    for (size_t line = 0; line < f->series_count; line++) {
        if (can_share(&bound, &f->series[line])) {
            for (const point *p = bound.points; p < bound.points + bound.count; p++) {
                *series_point(&f->series[line], p->panel, p->x) = *p;
            }
            free(bound.points);
            return line;
        }
    }
    figure_add_series(f, bound);
    return f->series_count - 1;
}

static void add_bounds(figure *f, const slice_set *slices, row_list *variants)
{
    AUTO_FREE string_list *names = allocate(groups_count(variants), sizeof *names);
    FOR_EACH_GROUP (variant, variants) {
        series bound = {.variant = ""};
        FOR_EACH_ROW (row, *variant) {
            const double value = stored_number(row->stored, "bound");
            if (isfinite(value) && value > 0) {
                point_of(&bound, f, slices, row)->y = value;
            }
        }
        if (bound.count > 0) {
            strings_include(&names[merge_bound(f, bound)], variant->items[0]->variant);
        }
    }
    f->limit_count = f->series_count;
    for (size_t line = 0; line < f->limit_count; line++) {
        AUTO_FREE char *joined = strings_join(&names[line], ", ");
        f->series[line].label =
            f->limit_count > 1 ? format_text("bound for %s", joined) : format_text("bound");
    }
}

void add_error_series(figure *f, const slice_set *slices, row_list rows)
{
    const char *unit = slices->data->error_unit;
    f->script = "panels.gp";
    f->y_label = *unit ? format_text("error (%s)", unit) : format_text("error");
    FOR_EACH_ROW (row, rows) {
        strings_include(&f->panels, row_text(row, "family"));
    }
    CLEANUP(groups_free) row_list *variants = rows_group(rows, true, (char *[]){"variant", NULL});
    add_bounds(f, slices, variants);
    FOR_EACH_GROUP (variant, variants) {
        const data_row *first = variant->items[0];
        series worst = {format_text("%s%s", first->folder->prefix, first->variant),
                        .variant = first->variant, .folder = first->folder->prefix};
        FOR_EACH_ROW (row, *variant) {
            const double error = fabs(stored_number(row->stored, "error"));
            point *p = point_of(&worst, f, slices, row);
            p->y = fmax(p->y, isnan(error) ? INFINITY : error);
            p->marked |= stored_failed(row->stored);
        }
        figure_add_series(f, worst);
    }
}
