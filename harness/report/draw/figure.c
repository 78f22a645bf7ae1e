#include "report/draw/figure.h"

#include "support/memory.h"

#include <math.h>
#include <stdlib.h>

point point_at(double x, double y)
{
    return (point){.order = x, .x = x, .y = y, .low = y, .high = y};
}

void series_add(series *s, point p)
{
    s->points = grow(s->points, s->count, sizeof *s->points);
    s->points[s->count++] = p;
}

bool series_has_notes(const series *s)
{
    bool found = false;
    FOR_EACH_POINT (p, s) {
        found |= p->note != NULL;
    }
    return found;
}

int point_compare(const void *left, const void *right)
{
    const point *a = left;
    const point *b = right;
    return a->panel != b->panel ? (a->panel > b->panel) - (a->panel < b->panel)
                                : (a->order > b->order) - (a->order < b->order);
}

static void series_free(series *s)
{
    FOR_EACH_POINT (p, s) {
        free(p->note);
    }
    free(s->label);
    free(s->points);
}

void figure_add_series(figure *f, series s)
{
    if (s.count == 0) {
        series_free(&s);
        return;
    }
    qsort(s.points, s.count, sizeof *s.points, point_compare);
    f->series = grow(f->series, f->series_count, sizeof *f->series);
    f->series[f->series_count++] = s;
}

bool figure_has_data(const figure *f)
{
    bool found = false;
    FOR_EACH_SERIES (s, f) {
        found |= s->shape != SHAPE_LIMIT && !s->is_level;
    }
    return found;
}

value_list figure_sizes(const figure *f)
{
    value_list sizes = {0};
    FOR_EACH_SERIES (s, f) {
        for (size_t i = 0; s->shape != SHAPE_LIMIT && !s->is_level && i < s->count; i++) {
            values_add(&sizes, s->points[i].x);
        }
    }
    values_sort_distinct(&sizes);
    return sizes;
}

extent figure_x_extent(const figure *f)
{
    extent all = EMPTY_EXTENT;
    FOR_EACH_SERIES (s, f) {
        for (size_t i = 0; !s->is_level && i < s->count; i++) {
            extent_include(&all, s->points[i].x);
        }
    }
    return all;
}

extent figure_y_extent(const figure *f)
{
    extent all = EMPTY_EXTENT;
    FOR_EACH_SERIES (s, f) {
        double highest = -INFINITY;
        FOR_EACH_POINT (p, s) {
            highest = fmax(highest, p->high);
            if (s->shape != SHAPE_LIMIT) {
                extent_include(&all, p->low);
            }
        }
        extent_include(&all, highest);
    }
    return all;
}

void figure_free(figure *f)
{
    FOR_EACH_SERIES (s, f) {
        series_free(s);
    }
    free(f->series);
    strings_free(&f->captions);
    strings_free(&f->panels);
    free(f->name);
    free(f->title);
    axis_free(&f->x);
    axis_free(&f->y);
}

void figure_list_add(figure_list *list, figure f)
{
    list->items = grow(list->items, list->count, sizeof *list->items);
    list->items[list->count++] = f;
}

void figure_list_free(figure_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        figure_free(&list->items[i]);
    }
    free(list->items);
    *list = (figure_list){0};
}
