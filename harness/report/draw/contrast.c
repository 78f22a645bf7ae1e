#include "report/draw/contrast.h"

#include "support/memory.h"

#include <string.h>

/* The lightest bar must show on white paper, and the darkest must not hide its interval. */
static const double LIGHTEST_BAR = 0.88;
static const double DARKEST_BAR = 0.36;

/* The styles that are given out already. */
typedef struct {
    line_style *items;
    size_t count;
} style_list;

/* A marker that none of them has, or none with this colour; preferably `wanted`. 0 for none. */
static int spare_marker(style_list taken, const unsigned *colour, int wanted)
{
    bool is_used[MARKER_COUNT + 1] = {false};
    for (size_t i = 0; i < taken.count; i++) {
        is_used[taken.items[i].marker] |= !colour || taken.items[i].colour == *colour;
    }
    for (size_t i = 0; is_used[wanted] && i < MARKER_COUNT; i++) {
        wanted = style_marker(i);
    }
    return is_used[wanted] ? 0 : wanted;
}

static unsigned spare_colour(style_list taken)
{
    for (size_t index = 0;; index++) {
        bool is_used = false;
        for (size_t i = 0; i < taken.count; i++) {
            is_used |= taken.items[i].colour == style_colour(index);
        }
        if (!is_used) {
            return style_colour(index);
        }
    }
}

static void make_distinct(line_style *style, style_list *taken)
{
    int marker = style->is_chosen ? 0 : spare_marker(*taken, NULL, style->marker);
    marker = marker ? marker : spare_marker(*taken, &style->colour, style->marker);
    if (marker) {
        style->marker = marker;
    } else {
        style->colour = spare_colour(*taken);
    }
    taken->items[taken->count++] = *style;
}

/* The earlier series of its variant, or for a limit the earlier limits. */
static int count_earlier_alike(const figure *f, const series *s)
{
    int count = 0;
    for (const series *other = f->series; other < s; other++) {
        count += s->shape == SHAPE_LIMIT
                     ? other->shape == SHAPE_LIMIT
                     : other->shape != SHAPE_LIMIT && strcmp(other->variant, s->variant) == 0;
    }
    return count;
}

/* The user's choices come first, and then each variant's first series. */
static int priority_of(const series *s)
{
    return s->style.dashes > 0 ? 2 : !s->style.is_chosen;
}

static void shade_bars(figure *f)
{
    size_t bars = 0;
    FOR_EACH_SERIES (s, f) {
        bars += s->shape == SHAPE_BARS;
    }
    double grey = bars > 1 ? LIGHTEST_BAR : (LIGHTEST_BAR + DARKEST_BAR) / 2;
    FOR_EACH_SERIES (s, f) {
        if (s->shape == SHAPE_BARS) {
            s->style.colour =
                s->style.is_chosen ? s->style.colour : colour_at_grey(s->style.colour, grey);
            grey -= (LIGHTEST_BAR - DARKEST_BAR) / fmax((double)bars - 1, 1);
        }
    }
}

void contrast_series(figure *f)
{
    size_t variants = 0;
    FOR_EACH_SERIES (s, f) {
        s->style.dashes = count_earlier_alike(f, s);
        s->style.is_chosen &= s->style.dashes == 0;
        /* In SVG a line of the same colour keeps the last one's dashes, so the colours of
         * limits alternate by one level of grey. */
        s->style.colour += s->shape == SHAPE_LIMIT ? 0x010101 * (unsigned)(s->style.dashes % 2) : 0;
        variants += s->shape != SHAPE_LIMIT && s->style.dashes == 0;
    }
    AUTO_FREE line_style *styles = allocate(f->series_count, sizeof *styles);
    style_list taken = {styles, 0};
    for (int priority = 0; priority <= 2; priority++) {
        FOR_EACH_SERIES (s, f) {
            if (s->shape == SHAPE_LIMIT || priority_of(s) != priority) {
                continue;
            }
            /* With one variant, colour is free to tell its curves apart. */
            if (variants == 1 && s->style.dashes > 0) {
                s->style.colour = spare_colour(taken);
            }
            make_distinct(&s->style, &taken);
        }
    }
    shade_bars(f);
}
