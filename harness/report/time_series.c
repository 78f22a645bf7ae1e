/* The curves and ceilings of the figures that are made from times. */
#include "report/kinds.h"
#include "report/tables.h"
#include "support/memory.h"

#include <stdlib.h>

/* A variant has a curve for each layer in which it has points: one for each rival, or one without
 * its transfers and one with them. */
enum { LAYERS = 2 };

/* An end of the median's interval, or the median if the row has none. */
static double time_at(const data_row *row, const char *column)
{
    const double seconds = stored_number(row->stored, column);
    return seconds > 0 ? seconds : row->median_s;
}

/* Each end of a row's interval meets the opposite end of its rival's. */
static double speedup(const data_row *row, const data_row *rival, double seconds)
{
    const char *end = seconds < row->median_s   ? "ci_high_s"
                      : seconds > row->median_s ? "ci_low_s"
                                                : "median_s";
    return rival ? time_at(rival, end) / seconds : 0;
}

/* Of the CPU's variants, only the library's own choice is drawn beside the GPU's. */
static double with_transfers(const data_row *row, int layer, double seconds)
{
    const double transfers = time_at(row, "total_s") - row->median_s;
    if (stored_on_cpu(row->stored)) {
        return layer == 0 && !strcmp(row->variant, "cpu") ? seconds : 0;
    }
    return layer == 0 ? seconds : transfers > 0 ? seconds + transfers : 0;
}

/* A row's y, had it taken this long. It is 0 or NaN for no point. */
static double y_value(figure_kind kind, const data_row *row, int layer, double seconds)
{
    switch (kind) {
    case KIND_RATE:
        return layer ? 0 : stored_number(row->stored, "rate") * row->median_s / seconds;
    case KIND_SHARE:
        return layer ? 0 : 100 * row->share * row->median_s / seconds;
    case KIND_SPEEDUP:
        return speedup(row, row->rivals[layer ? RIVAL_PEER : RIVAL_BASELINE], seconds);
    case KIND_TRANSFERS:
        return with_transfers(row, layer, seconds);
    default:
        return layer ? 0 : seconds;
    }
}

static char *y_label(figure_kind kind, const dataset *data, const data_row *row)
{
    const char *limit = member_text(data->description, "ceiling");
    return kind == KIND_RATE    ? format_text("rate (%s)", row_text(row, "rate_unit"))
           : kind == KIND_SHARE ? format_text("share of %s (%%)", *limit ? limit : "the ceiling")
                                : format_text(kind == KIND_SPEEDUP ? "speed-up" : "time (s)");
}

/* `before`, the name and the row's threads. */
static char *make_label(const figure *f, const char *before, const char *name, const data_row *row)
{
    AUTO_FREE char *own = f->paper_width > 0 && *row->threads
                              ? format_text("%s (%s)", name, row->threads)
                              : format_with_threads(name, row->threads, "");
    return format_text("%s%s", before, own);
}

/* The y at the time that the rows would take at their ceiling. */
static void add_ceilings(figure *f, figure_kind kind, const slice_set *slices, row_list rows)
{
    row_list bounded = {0};
    FOR_EACH_ROW (row, rows) {
        if (row->share > 0 && y_value(kind, row, 0, row->median_s) > 0) {
            rows_add(&bounded, row);
        }
    }
    CLEANUP(groups_free)
    row_list *groups = rows_group(bounded, true, (char *[]){"device", "threads", NULL});
    FOR_EACH_GROUP (group, groups) {
        const data_row *first = group->items[0];
        const char *name = stored_on_cpu(first->stored) ? "CPU ceiling" : "GPU ceiling";
        series limit = {make_label(f, first->folder->prefix, name, first),
                        .variant = row_text(first, "device"), .folder = first->folder->prefix};
        FOR_EACH_ROW (row, *group) {
            series_point(&limit, 0, x_value(slices, row))->y =
                y_value(kind, row, 0, row->median_s * row->share);
        }
        figure_add_series(f, limit);
    }
    f->limit_count = f->series_count;
    free(bounded.items);
}

static series make_curve(const figure *f, figure_kind kind, const slice_set *slices, row_list rows,
                         int layer)
{
    const data_row *first = rows.items[0];
    series curve = {make_label(f, first->folder->prefix, first->variant, first),
                    .variant = first->variant, .folder = first->folder->prefix};
    string_list rivals = {0};
    FOR_EACH_ROW (row, rows) {
        if (!(y_value(kind, row, layer, row->median_s) > 0)) {
            continue;
        }
        point *p = series_point(&curve, 0, x_value(slices, row));
        p->y += (y_value(kind, row, layer, row->median_s) - p->y) / ++p->rows;
        p->low += (y_value(kind, row, layer, time_at(row, "ci_low_s")) - p->low) / p->rows;
        p->high += (y_value(kind, row, layer, time_at(row, "ci_high_s")) - p->high) / p->rows;
        p->marked |= stored_is_doubtful(row->stored);
        if (kind == KIND_SPEEDUP) {
            const data_row *rival = row->rivals[layer ? RIVAL_PEER : RIVAL_BASELINE];
            p->marked |= stored_is_doubtful(rival->stored);
            strings_take_once(&rivals, make_label(f, " over ", rival->variant, rival));
        }
    }
    AUTO_FREE char *names = strings_join(&rivals, " or");
    curve.label = extend_text(curve.label, "%s%s", names,
                              kind == KIND_TRANSFERS && layer ? " with transfers" : "");
    return curve;
}

void add_time_series(figure *f, figure_kind kind, const slice_set *slices, row_list rows)
{
    f->script = "curves.gp";
    f->y_label = y_label(kind, slices->data, rows.items[0]);
    if (KINDS[kind].has_ceilings) {
        add_ceilings(f, kind, slices, rows);
    }
    CLEANUP(groups_free)
    row_list *variants = rows_group(rows, true, slices->data->variant_keys.items);
    FOR_EACH_GROUP (variant, variants) {
        for (int layer = 0; layer < LAYERS; layer++) {
            figure_add_series(f, make_curve(f, kind, slices, *variant, layer));
        }
    }
}
