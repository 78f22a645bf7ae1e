#include "report/figure.h"

#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

point *series_point(series *s, size_t panel, double x)
{
    size_t at = 0;
    while (at < s->count &&
           (s->points[at].panel == panel ? s->points[at].x < x : s->points[at].panel < panel)) {
        at++;
    }
    if (at == s->count || s->points[at].panel != panel || s->points[at].x != x) {
        s->points = grow(s->points, s->count, sizeof *s->points);
        memmove(&s->points[at + 1], &s->points[at], (s->count++ - at) * sizeof *s->points);
        s->points[at] = (point){panel, .x = x};
    }
    return &s->points[at];
}

static void series_free(series *s)
{
    free(s->label);
    free(s->remark);
    free(s->points);
}

void figure_add_series(figure *f, series s)
{
    if (s.count == 0) {
        series_free(&s);
        return;
    }
    f->series = grow(f->series, f->series_count, sizeof *f->series);
    f->series[f->series_count++] = s;
}

void figure_list_add(figure_list *list, figure f)
{
    list->items = grow(list->items, list->count, sizeof *list->items);
    list->items[list->count++] = f;
}

void figure_free(figure *f)
{
    for (size_t i = 0; i < f->series_count; i++) {
        series_free(&f->series[i]);
    }
    free(f->series);
    strings_free(&f->captions);
    strings_free(&f->panels);
    strings_free(&f->folders);
    strings_free(&f->sizes);
    free(f->name);
    free(f->title);
    free(f->x_label);
    free(f->y_label);
}
