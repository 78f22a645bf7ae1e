/* The kinds that draw one quantity against x. */
#include "report/format.h"
#include "report/kinds/kinds.h"
#include "support/memory.h"

/* The y at the time that the rows would take at their ceiling. */
static void add_ceilings(figure *f, const view *v)
{
    if (!v->y.quantity->has_ceiling || v->chosen->hides_ceilings) {
        return;
    }
    CLEANUP(groups_free) row_list *ceilings = view_ceilings(v);
    FOR_EACH_GROUP (rows, ceilings) {
        series limit = view_limit(v, rows->items[0], groups_count(ceilings) > 1);
        CLEANUP(groups_free) row_list *places = rows_by(*rows, v->x);
        FOR_EACH_GROUP (same_place, places) {
            const data_row *row = same_place->items[0];
            const double x = view_x(v, row);
            const double y = measure_row(v->y, row).value *
                             pow(row->share, v->y.quantity->less_is_better ? 1 : -1);
            series_add(&limit, point_at(x, y));
        }
        figure_add_series(f, limit);
    }
}

/* A variant's ratio to itself is the rule at 1. */
void add_curves(figure *f, view *v)
{
    add_ceilings(f, v);
    FOR_EACH_GROUP (rows, v->curves) {
        if (!is_ratio_to_itself(v->y.quantity, *rows)) {
            figure_add_series(f, view_curve(v, *rows, v->y));
        }
    }
}

/* A bar's length is its value only on a linear axis. With one group, a bar of 1 shows the rival. */
void add_bars(figure *f, view *v)
{
    f->y.scale = SCALE_LINEAR;
    add_ceilings(f, v);
    FOR_EACH_GROUP (rows, v->curves) {
        if (!is_ratio_to_itself(v->y.quantity, *rows) || v->chosen->names_variants) {
            series bars = view_curve(v, *rows, v->y);
            bars.shape = SHAPE_BARS;
            figure_add_series(f, bars);
        }
    }
}

void add_scatter(figure *f, view *v)
{
    FOR_EACH_GROUP (rows, v->curves) {
        series cloud = view_series(v, rows->items[0]);
        cloud.shape = SHAPE_CLOUD;
        CLEANUP(groups_free) row_list *cases = rows_group(*rows, false, v->data->case_keys.items);
        FOR_EACH_GROUP (same_case, cases) {
            const point p = view_point(v, *same_case, v->y);
            if (p.y > 0 && !is_ratio_to_itself(v->y.quantity, *rows)) {
                series_add(&cloud, p);
            }
        }
        figure_add_series(f, cloud);
    }
}

/* ---- Speed-ups ---- */

/* " over m4ri, 1 thread or over cublas" */
static char *describe_rivals(const view *v, row_list rows, rival_role role)
{
    string_list names = {0};
    FOR_EACH_ROW (row, rows) {
        const data_row *rival = row->rivals[role];
        if (rival) {
            const char *label = label_or(v->chosen, rival->variant, NULL);
            const bool is_plain = label || (v->chosen->audience == FOR_PAPER &&
                                            !strcmp(rival->threads, row->threads));
            AUTO_FREE char *name = is_plain ? format_text("%s", label ? label : rival->variant)
                                            : with_threads(v->chosen, rival->variant, rival);
            strings_take_once(&names, format_text(" over %s", name));
        }
    }
    return strings_join(&names, " or");
}

void add_speedups(figure *f, view *v)
{
    if (v->chosen->has_rival) {
        add_curves(f, v);
        return;
    }
    FOR_EACH_GROUP (rows, v->curves) {
        for (rival_role role = RIVAL_BASELINE; role <= RIVAL_PEER; role++) {
            series curve = view_curve(v, *rows, (measure){v->y.quantity, role});
            AUTO_FREE char *rivals = describe_rivals(v, *rows, role);
            curve.label = extend_text(curve.label, "%s", rivals);
            figure_add_series(f, curve);
        }
    }
}

/* ---- Transfers ---- */

static row_list rows_with_transfers(row_list rows)
{
    row_list found = {0};
    FOR_EACH_ROW (row, rows) {
        if (!stored_on_cpu(row->stored) && stored_number(row->stored, "total_s") > row->median_s) {
            rows_add(&found, row);
        }
    }
    return found;
}

/* Of the CPU's variants, only the library's own choice is drawn beside the GPU's unasked. */
void add_transfers(figure *f, view *v)
{
    FOR_EACH_GROUP (rows, v->curves) {
        const data_row *first = rows->items[0];
        if (!stored_on_cpu(first->stored) || !strcmp(first->variant, "cpu") ||
            v->chosen->names_variants) {
            figure_add_series(f, view_curve(v, *rows, v->y));
        }
        CLEANUP(rows_free) row_list transferring = rows_with_transfers(*rows);
        if (transferring.count > 0) {
            series total =
                view_curve(v, transferring, (measure){.quantity = &QUANTITIES[QUANTITY_TOTAL]});
            total.label = extend_text(total.label, " with transfers");
            figure_add_series(f, total);
        }
    }
}

/* ---- Scaling ---- */

/* Through each count of threads, from a speed-up of 1 at the rival's. */
static void add_ideal(figure *f, const view *v)
{
    const char *label = label_or(v->chosen, "ideal", "ideal");
    series ideal = {format_text("%s", label), SHAPE_LIMIT, "", .style.colour = 0x909090};
    double fewest = INFINITY;
    FOR_EACH_ROW (row, v->rows) {
        const data_row *rival = row->rivals[RIVAL_CHOSEN];
        fewest = rival ? fmin(fewest, stored_number(rival->stored, "threads")) : fewest;
    }
    CLEANUP(groups_free) row_list *places = rows_by(v->rows, v->x);
    FOR_EACH_GROUP (same_place, places) {
        const double x = view_x(v, same_place->items[0]);
        const double y = stored_number(same_place->items[0]->stored, "threads") / fewest;
        if (y > 0) {
            series_add(&ideal, point_at(x, y));
        }
    }
    figure_add_series(f, ideal);
}

/* The efficiency stands at each point of a lone curve, and at the last of each among several. */
static void note_efficiency(series *curve, const view *v, row_list rows)
{
    const measure efficiency = {&QUANTITIES[QUANTITY_EFFICIENCY], RIVAL_CHOSEN};
    double last = -INFINITY;
    FOR_EACH_POINT (p, curve) {
        last = fmax(last, p->x);
    }
    CLEANUP(groups_free) row_list *places = rows_by(rows, v->x);
    FOR_EACH_GROUP (same_place, places) {
        const point own = view_point(v, *same_place, efficiency);
        FOR_EACH_POINT (p, curve) {
            if (p->x == own.x && own.y > 0 && own.y != 100 &&
                (p->x == last || groups_count(v->curves) == 1)) {
                p->note = format_share(own.y / 100);
            }
        }
    }
}

/* Linear axes keep the ideal straight, and show how far below it a curve falls. */
void add_scaling(figure *f, view *v)
{
    const bool is_speedup = v->y.quantity == &QUANTITIES[QUANTITY_SPEEDUP];
    if (is_speedup) {
        f->x.scale = v->categories ? SCALE_CATEGORIES : SCALE_LINEAR;
        f->y.scale = SCALE_LINEAR;
        add_ideal(f, v);
    }
    add_ceilings(f, v);
    FOR_EACH_GROUP (rows, v->curves) {
        if (is_ratio_to_itself(v->y.quantity, *rows)) {
            continue;
        }
        series curve = view_curve(v, *rows, v->y);
        if (v->y.quantity != &QUANTITIES[QUANTITY_EFFICIENCY]) {
            note_efficiency(&curve, v, *rows);
        }
        figure_add_series(f, curve);
    }
}
