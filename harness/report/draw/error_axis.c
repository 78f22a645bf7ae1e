#include "report/draw/error_axis.h"

#include "report/draw/text.h"
#include "support/memory.h"

enum {
    REACH = 3, /* in decades from the bounds, so that one wild error does not flatten the rest */
    MOST_STEPS = 7,
    LAST_DECADE = 150, /* so that the levels beyond it are still doubles */
};

static const double GAP_SHARE = 0.18;

typedef struct {
    extent errors, bounds; /* the finite ones above 0 */
    bool any_infinite;
} error_survey;

static error_survey survey_errors(const figure *f)
{
    error_survey found = {EMPTY_EXTENT, .bounds = EMPTY_EXTENT};
    FOR_EACH_SERIES (s, f) {
        FOR_EACH_POINT (p, s) {
            found.any_infinite |= isinf(p->y) != 0;
            if (p->y > 0 && isfinite(p->y)) {
                extent_include(s->shape == SHAPE_LIMIT ? &found.bounds : &found.errors, p->y);
            }
        }
    }
    if (found.bounds.most < 0) {
        const double stand_in = found.errors.most > 0 ? found.errors.most : 1;
        found.bounds = (extent){stand_in, stand_in};
    }
    return found;
}

static double clamp(double value, double least, double most)
{
    return fmax(least, fmin(value, most));
}

static extent choose_decades(error_survey found)
{
    const double lowest = fmax(floor(log10(fmin(found.errors.least, found.bounds.least / 2))),
                               floor(log10(found.bounds.least)) - REACH);
    const double highest = fmin(ceil(log10(fmax(found.errors.most, found.bounds.most))),
                                ceil(log10(found.bounds.most)) + REACH);
    return (extent){clamp(lowest, -LAST_DECADE, LAST_DECADE - 1),
                    clamp(highest, 1 - LAST_DECADE, LAST_DECADE)};
}

static void add_decade_ticks(figure_axis *y, extent decades, int stride, extent errors)
{
    for (int decade = (int)decades.least; decade <= decades.most; decade += stride) {
        const double at = pow(10, decade);
        const char *beyond = decade == decades.least && errors.least < at ? "≤"
                             : decade == decades.most && errors.most > at ? "≥"
                                                                          : "";
        axis_add_tick(y, at, format_text("%s10^{%d}", beyond, decade));
    }
}

void error_axis_fit(figure *f, axis_space space)
{
    const error_survey found = survey_errors(f);
    extent decades = choose_decades(found);
    const double steps =
        clamp(floor(0.55 * space.length / line_height(space.font_size)), 1, MOST_STEPS);
    const double stride = ceil((decades.most - decades.least) / steps);
    decades.most = decades.least + stride * ceil((decades.most - decades.least) / stride);
    const extent shown = {pow(10, decades.least), pow(10, decades.most)};
    const double gap = pow(10, GAP_SHARE * (decades.most - decades.least));

    figure_axis *y = &f->y;
    y->range = (extent){shown.least / pow(gap, 1.4),
                        shown.most * pow(gap, found.any_infinite ? 1.4 : 0.3)};
    axis_add_tick(y, shown.least / gap, format_text("0"));
    values_add(&y->breaks, shown.least / sqrt(gap));
    add_decade_ticks(y, decades, (int)stride, found.errors);
    if (found.any_infinite) {
        axis_add_tick(y, shown.most * gap, format_text("NaN, ∞"));
        values_add(&y->breaks, shown.most * sqrt(gap));
    }
    FOR_EACH_SERIES (s, f) {
        FOR_EACH_POINT (p, s) {
            p->y = p->y == 0     ? shown.least / gap
                   : isinf(p->y) ? shown.most * gap
                                 : clamp(p->y, shown.least, shown.most);
            p->low = p->high = p->y;
        }
    }
}
