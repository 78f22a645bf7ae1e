/* The kinds that draw one quantity against another. A variant's cases make a track across the page,
 * whose ends are named by their sizes. */
#include "report/kinds/kinds.h"
#include "support/memory.h"

/* How far a roof reaches past the data and its own ridge, as a factor in intensity. */
static const double ROOF_REACH = 2;

/* Tracks often lie close together, so of the points of one size only the highest is named. */
static void name_size(figure *f, const view *v, double order)
{
    point *highest = NULL;
    FOR_EACH_SERIES (s, f) {
        FOR_EACH_POINT (p, s) {
            const bool counts = s->shape == SHAPE_CURVE && p->order == order;
            highest = counts && (!highest || p->y > highest->y) ? p : highest;
        }
    }
    FOR_EACH_ROW (row, v->rows) {
        if (highest && !highest->note && view_x(v, row) == order) {
            highest->note = value_label(v->chosen, row, v->x, true);
        }
    }
}

static void add_tracks(figure *f, const view *v, quantity_id across, double unit_size)
{
    extent sizes = EMPTY_EXTENT;
    FOR_EACH_GROUP (rows, v->curves) {
        series track = view_series(v, rows->items[0]);
        CLEANUP(groups_free) row_list *places = rows_by(*rows, v->x);
        FOR_EACH_GROUP (same_place, places) {
            point p = view_point(v, *same_place, v->y);
            p.x = measure_pool((measure){.quantity = &QUANTITIES[across]}, *same_place).value /
                  unit_size;
            if (p.x > 0 && p.y > 0) {
                series_add(&track, p);
                extent_include(&sizes, p.order);
            }
        }
        figure_add_series(f, track);
    }
    if (sizes.least < sizes.most) {
        name_size(f, v, sizes.least);
        name_size(f, v, sizes.most);
    }
}

static void replace_x(figure *f, char *label, axis_scale scale)
{
    axis_free(&f->x);
    f->x = (figure_axis){.label = label, .scale = scale};
}

static extent extent_of(const view *v, quantity_id id)
{
    extent values = EMPTY_EXTENT;
    FOR_EACH_ROW (row, v->rows) {
        extent_include(&values, measure_row((measure){.quantity = &QUANTITIES[id]}, row).value);
    }
    return values;
}

void add_energy(figure *f, view *v)
{
    const extent times = extent_of(v, QUANTITY_TIME);
    const unit in = unit_for_range(times.least, times.most, "s");
    replace_x(f, format_text("time (%s)", in.text), SCALE_AUTOMATIC);
    add_tracks(f, v, QUANTITY_TIME, in.size);
}

/* ---- The roofline ---- */

typedef struct {
    double bandwidth; /* 0 if it was not measured */
    double peak;      /* infinite if it was not */
} roof;

static roof roof_of(const data_row *row)
{
    const double peak = ceiling_rate(row_ceiling(row, row_text(row, "ceiling")));
    return (roof){ceiling_rate(row_ceiling(row, "memory")), peak > 0 ? peak : INFINITY};
}

static bool has_ridge(roof r)
{
    return r.bandwidth > 0 && isfinite(r.peak);
}

static void add_corner(series *line, roof r, double intensity)
{
    const double rate = fmin(r.peak, r.bandwidth > 0 ? r.bandwidth * intensity : INFINITY);
    series_add(line, point_at(intensity, rate));
}

/* "FLOP" from "GFLOP/s", or the problem's own word. The user's unit may count work otherwise. */
static unit work_unit(const view *v)
{
    const char *base = quantity_unit(v->y.quantity, v->rows.items[0]);
    unit work = unit_for(1, base);
    if (strcasestr(v->chosen->unit.text, "OP")) {
        unit_parse(&work, strcasestr(v->chosen->unit.text, "FLOP") ? "FLOP/s" : "OP/s", base);
    }
    work.text[strcspn(work.text, "/")] = '\0';
    return work;
}

void add_roofline(figure *f, view *v)
{
    const unit work = work_unit(v);
    replace_x(f, format_text("arithmetic intensity (%s/byte)", work.text), SCALE_LOG);
    f->y.scale = SCALE_LOG;
    extent span = extent_of(v, QUANTITY_INTENSITY);
    CLEANUP(groups_free) row_list *ceilings = view_ceilings(v);
    FOR_EACH_GROUP (rows, ceilings) {
        const roof r = roof_of(rows->items[0]);
        extent_include(&span, has_ridge(r) ? r.peak / r.bandwidth : NAN);
    }
    FOR_EACH_GROUP (rows, ceilings) {
        const roof r = roof_of(rows->items[0]);
        series line = view_limit(v, rows->items[0], groups_count(ceilings) > 1);
        add_corner(&line, r, span.least / ROOF_REACH);
        if (has_ridge(r)) {
            add_corner(&line, r, r.peak / r.bandwidth);
        }
        add_corner(&line, r, span.most * ROOF_REACH);
        FOR_EACH_POINT (p, &line) {
            p->x /= work.size;
        }
        figure_add_series(f, line);
    }
    add_tracks(f, v, QUANTITY_INTENSITY, work.size);
}
