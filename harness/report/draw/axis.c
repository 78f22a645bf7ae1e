#include "report/draw/axis.h"

#include "report/draw/text.h"
#include "support/memory.h"
#include "support/statistics.h"

#include <stdlib.h>

/* On a linear axis, a value below a thirtieth of the largest can hardly be read. */
static const double WIDEST_LINEAR_SPAN = 30;

/* Sizes mostly rise by a factor, and three such steps crowd the left of a linear axis. */
static const double WIDEST_LINEAR_SPAN_OF_SIZES = 7.5;

/* In inches, between the outermost data and the end of the axis. */
static const double END_GAP = 0.1;

void extent_include(extent *range, double value)
{
    *range = (extent){fmin(range->least, value), fmax(range->most, value)};
}

void values_add(value_list *list, double value)
{
    list->items = grow(list->items, list->count, sizeof *list->items);
    list->items[list->count++] = value;
}

void values_sort_distinct(value_list *list)
{
    if (list->count == 0) {
        return;
    }
    sort_ascending(list->items, list->count);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++) {
        if (list->items[i] != list->items[kept - 1]) {
            list->items[kept++] = list->items[i];
        }
    }
    list->count = kept;
}

/* ---- Places ---- */

bool axis_is_logarithmic(const figure_axis *a)
{
    return a->scale == SCALE_LOG || a->scale == SCALE_ERRORS;
}

/* As a share of the axis' length. */
static double distance(const figure_axis *a, double from, double to)
{
    const extent r = a->range;
    return fabs(axis_is_logarithmic(a) ? log(to / from) / log(r.most / r.least)
                                       : (to - from) / (r.most - r.least));
}

double axis_step(const figure_axis *a, double at, double share)
{
    const extent r = a->range;
    return axis_is_logarithmic(a) ? at * pow(r.most / r.least, share)
                                  : at + share * (r.most - r.least);
}

axis_scale axis_scale_for(const figure_axis *a, extent values)
{
    const double widest = a->is_of_size ? WIDEST_LINEAR_SPAN_OF_SIZES : WIDEST_LINEAR_SPAN;
    const double least = a->from.is_given ? a->from.at : values.least;
    return a->scale != SCALE_AUTOMATIC                 ? a->scale
           : least > 0 && values.most > widest * least ? SCALE_LOG
                                                       : SCALE_LINEAR;
}

static void choose_range(figure_axis *a, extent values, axis_space space)
{
    const bool from_zero = a->scale == SCALE_LINEAR && !a->is_of_size;
    a->range = values;
    if (a->rule > 0) {
        extent_include(&a->range, a->rule);
    }
    if (a->scale == SCALE_LOG && a->range.most < 2 * a->range.least) {
        a->range = (extent){a->range.least / 1.5, a->range.most * 1.5};
    } else if (from_zero) {
        extent_include(&a->range, 0);
    } else if (a->range.least == a->range.most) {
        a->range = (extent){a->range.least - 1, a->range.most + 1};
    }
    const double gap = fmax(0.04, END_GAP / space.length);
    const double least = from_zero ? a->range.least : axis_step(a, a->range.least, -gap);
    const double most = axis_step(a, a->range.most, gap);
    a->range = (extent){a->from.is_given ? a->from.at : least, a->to.is_given ? a->to.at : most};
}

/* ---- Ticks ---- */

void axis_add_tick(figure_axis *a, double at, char *label)
{
    values_add(&a->ticks, at);
    strings_take(&a->tick_labels, label);
}

double axis_widest_tick(const figure_axis *a, double font_size)
{
    double widest = 0;
    for (size_t i = 0; i < a->tick_labels.count; i++) {
        widest = fmax(widest, text_width(a->tick_labels.items[i], font_size));
    }
    return widest;
}

static bool is_power(double at, double base)
{
    return at > 0 && at == pow(base, round(log(at) / log(base)));
}

/* Past five digits, round numbers are written as powers. */
static bool needs_powers(extent values)
{
    return values.most >= 1e5 || (values.least > 0 && values.least < 5e-4);
}

static char *format_size(double at, extent sizes)
{
    const int base = !needs_powers(sizes) || at == 1 ? 0
                     : is_power(at, 2)               ? 2
                     : is_power(at, 10)              ? 10
                                                     : 0;
    return base ? format_text("%d^{%.0f}", base, log(at) / log(base)) : format_text("%.10g", at);
}

static char *format_round(double at, extent range)
{
    if (!needs_powers(range) || at <= 0) {
        return format_text("%.10g", at);
    }
    const double decade = floor(log10(at) + 1e-9);
    const double digits = at / pow(10, decade);
    return fabs(digits - 1) < 1e-6 ? format_text("10^{%.0f}", decade)
                                   : format_text("%.3g×10^{%.0f}", digits, decade);
}

/* The share of the axis that a tick needs, with a label like this one, which is freed. */
static double gap_for(char *label, axis_space space)
{
    const double inches = space.is_vertical
                              ? 1.25 * line_height(space.font_size)
                              : text_width(label, space.font_size) + digit_width(space.font_size);
    free(label);
    return inches / space.length;
}

static void add_linear_ticks(figure_axis *a, axis_space space)
{
    const double gap = 1.4 * gap_for(format_round(round(a->range.most), a->range), space);
    const double least_step = fmax(gap, 1.0 / 9) * (a->range.most - a->range.least);
    const double decade = pow(10, floor(log10(least_step)));
    const double step = decade * (least_step <= 2 * decade ? 2 : least_step <= 5 * decade ? 5 : 10);
    const double first = ceil(a->range.least / step);
    for (int i = 0; (first + i) * step <= a->range.most; i++) {
        const double at = (first + i) * step;
        axis_add_tick(a, at, format_round(at, (extent){0, a->range.most}));
    }
}

/* At 1, 2 and 5 where there is room, and else at each decade, or at every few. */
static void add_log_ticks(figure_axis *a, axis_space space)
{
    static const int multiples[] = {1, 2, 5};
    const double gap = gap_for(format_round(pow(10, ceil(log10(a->range.most))), a->range), space);
    const double decades = log10(a->range.most / a->range.least);
    const bool by_decades = decades > 3 || (decades > 1.2 && gap > distance(a, 1, 2));
    const int stride = by_decades ? (int)ceil(gap * decades) : 1;
    for (int decade = (int)floor(log10(a->range.least)); decade <= log10(a->range.most); decade++) {
        for (size_t i = 0; decade % stride == 0 && i < (by_decades ? 1 : 3); i++) {
            const double at = multiples[i] * pow(10, decade);
            if (at >= a->range.least && at <= a->range.most) {
                axis_add_tick(a, at, format_round(at, a->range));
            }
        }
    }
    a->has_minor_ticks = stride == 1;
}

static void try_size(figure_axis *a, double at, extent sizes, double gap)
{
    bool fits = true;
    for (size_t i = 0; i < a->ticks.count; i++) {
        fits &= distance(a, at, a->ticks.items[i]) >= gap;
    }
    if (fits) {
        axis_add_tick(a, at, format_size(at, sizes));
    }
}

/* As far as the widest label has room: powers of two in ascending order, then the rest where those
 * leave a gap. An axis with room for only a few begins with its end. */
static void add_size_ticks(figure_axis *a, value_list sizes, axis_space space)
{
    const extent all = {sizes.items[0], sizes.items[sizes.count - 1]};
    const double gap = fmax(gap_for(format_size(all.least, all), space),
                            gap_for(format_size(all.most, all), space));
    if (is_power(all.most, 2) && 3 * gap > distance(a, all.least, all.most)) {
        try_size(a, all.most, all, gap);
    }
    for (size_t i = 0; a->scale == SCALE_LOG && i < sizes.count; i++) {
        if (is_power(sizes.items[i], 2)) {
            try_size(a, sizes.items[i], all, gap);
        }
    }
    const double spacing = a->ticks.count < 2 ? 1 : 1.5;
    for (size_t i = 0; i < sizes.count; i++) {
        const double own = gap_for(format_size(sizes.items[i], all), space);
        try_size(a, sizes.items[i], all, fmax(spacing * gap, own));
    }
}

void axis_fit(figure_axis *a, extent values, value_list sizes, axis_space space)
{
    /* More sizes than this are read off a scale, not one by one. */
    enum { MOST_NAMED_SIZES = 8 };
    a->scale = axis_scale_for(a, values);
    if (a->scale == SCALE_CATEGORIES) {
        a->range = (extent){-0.5, (double)a->categories.count - 0.5};
        for (size_t i = 0; i < a->categories.count; i++) {
            axis_add_tick(a, (double)i, format_text("%s", a->categories.items[i]));
        }
        return;
    }
    choose_range(a, values, space);
    if (a->is_of_size && (a->scale == SCALE_LOG || sizes.count <= MOST_NAMED_SIZES)) {
        add_size_ticks(a, sizes, space);
    } else if (a->scale == SCALE_LOG && a->range.most > 4 * a->range.least) {
        add_log_ticks(a, space);
    } else {
        add_linear_ticks(a, space);
    }
}

void axis_free(figure_axis *a)
{
    free(a->label);
    free(a->ticks.items);
    free(a->breaks.items);
    strings_free(&a->categories);
    strings_free(&a->tick_labels);
}
