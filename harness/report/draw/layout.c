#include "report/draw/layout.h"

#include "report/draw/contrast.h"
#include "report/draw/error_axis.h"
#include "report/draw/text.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

static const double FULL_WIDTH = 6.5;
static const double FONT_SIZE = 8;
static const double EDGE = 0.05; /* left blank around everything */
static const double GUTTER = 0.15;
static const double LEAST_PANEL = 0.5;
static const double GROUP_SHARE = 0.84; /* of a category's width, that its bars or stems fill */
static const unsigned RING_COLOUR = 0xCC0000;

/* ---- Heading and legend ---- */

/* A caption that is too long for the page is broken once, after a comma past its middle. */
static void add_caption(page *p, const char *caption)
{
    const bool is_long = text_width(caption, p->font_size) > p->width - 2 * GUTTER;
    const char *comma = is_long ? strstr(caption + strlen(caption) / 2, ", ") : NULL;
    if (comma) {
        strings_take(&p->heading, format_text("%.*s,", (int)(comma - caption), caption));
    }
    if (*caption) {
        strings_add(&p->heading, comma ? comma + 2 : caption);
    }
}

static void widen_for(page *p, double length)
{
    p->width = fmax(p->width, length + 2 * EDGE);
}

double page_begin(page *out, const figure *f)
{
    *out = (page){.width = f->format.width > 0 ? f->format.width : FULL_WIDTH,
                  .font_size = f->format.font_size > 0 ? f->format.font_size : FONT_SIZE};
    if (!f->title) {
        return EDGE + line_height(out->font_size) / 4;
    }
    for (size_t i = 0; i < f->captions.count; i++) {
        add_caption(out, f->captions.items[i]);
    }
    widen_for(out, text_width(f->title, out->font_size + 2) + GUTTER);
    for (size_t i = 0; i < out->heading.count; i++) {
        widen_for(out, text_width(out->heading.items[i], out->font_size) + GUTTER);
    }
    return line_height(out->font_size) * (2.5 + (double)out->heading.count);
}

/* With its sample, and the gaps that gnuplot leaves. */
static double entry_width(const page *p, double text)
{
    return text + (SAMPLE_DIGITS + 3) * digit_width(p->font_size);
}

bool page_has_in_columns(const page *p, const series *s)
{
    return *s->label && text_width(s->label, p->font_size) <= p->column_width;
}

/* The rows of a legend whose columns are of this width. */
static size_t set_columns(page *p, const figure *f, double column_width)
{
    p->column_width = column_width;
    size_t narrow = 0;
    size_t wide = 0;
    FOR_EACH_SERIES (s, f) {
        if (page_has_in_columns(p, s)) {
            narrow++;
        } else if (*s->label) {
            wide++;
        }
    }
    const size_t columns = (size_t)fmax(1, p->width / entry_width(p, column_width));
    p->legend_rows = (narrow + columns - 1) / columns;
    return p->legend_rows + wide;
}

/* Only the limits and the last series may leave the columns, or the order would be lost. */
static double narrowest_columns(const page *p, const figure *f)
{
    double widest = 0;
    FOR_EACH_SERIES (s, f) {
        const bool stays = s->shape != SHAPE_LIMIT && s + 1 < f->series + f->series_count;
        widest = fmax(widest, stays ? text_width(s->label, p->font_size) : 0);
    }
    return widest;
}

/* Takes the columns that need the fewest rows, and of those the widest. */
static void place_legend(page *p, const figure *f)
{
    double best = 0;
    FOR_EACH_SERIES (s, f) {
        best = fmax(best, text_width(s->label, p->font_size));
    }
    widen_for(p, entry_width(p, best));
    const double narrowest = narrowest_columns(p, f);
    FOR_EACH_SERIES (s, f) {
        const double width = text_width(s->label, p->font_size);
        if (width >= narrowest && set_columns(p, f, width) < set_columns(p, f, best)) {
            best = width;
        }
    }
    p->legend_top = EDGE + line_height(p->font_size) * (double)set_columns(p, f, best);
}

/* ---- Series ---- */

static bool stands_apart(const series *s)
{
    return s->shape == SHAPE_BARS || s->shape == SHAPE_STEMS;
}

static double category_width(const page *p, const figure *f)
{
    return p->panel_width / fmax((double)f->x.categories.count, 1);
}

/* No line may join categories, so a category's points stand side by side. */
static void dodge(page *p, figure *f)
{
    double count = 0;
    FOR_EACH_SERIES (s, f) {
        s->shape = s->shape == SHAPE_CURVE && !s->is_level ? SHAPE_STEMS : s->shape;
        count += stands_apart(s);
    }
    p->bar_width = GROUP_SHARE / fmax(count, 1);
    double offset = (p->bar_width - GROUP_SHARE) / 2;
    FOR_EACH_SERIES (s, f) {
        for (size_t i = 0; stands_apart(s) && i < s->count; i++) {
            s->points[i].x += offset;
        }
        offset += stands_apart(s) ? p->bar_width : 0;
    }
}

static void add_rings(figure *f)
{
    series rings = {format_text("%s", f->mark ? f->mark : ""), SHAPE_RINGS, "",
                    .style = {RING_COLOUR, .marker = RING_MARKER}};
    FOR_EACH_SERIES (s, f) {
        FOR_EACH_POINT (at, s) {
            if (at->marked && !s->is_level) {
                series_add(&rings, (point){at->panel, at->x, at->x, at->y, at->y, .high = at->y});
            }
        }
    }
    figure_add_series(f, rings);
}

/* How far a point must reach to each side to be seen as a line, as a share of the axis. */
static double reach_of(const figure *f, const series *s, const point *at)
{
    const bool is_lone = (at == s->points || at[-1].panel != at->panel) &&
                         (at + 1 == s->points + s->count || at[1].panel != at->panel);
    if (s->shape != SHAPE_LIMIT) {
        return 0;
    }
    return f->x.scale == SCALE_CATEGORIES ? 0.46 / (double)f->x.categories.count : 0.04 * is_lone;
}

static void stretch_lines(const figure *f, series *s)
{
    series line = {0};
    FOR_EACH_POINT (at, s) {
        const double reach = reach_of(f, s, at);
        point end = *at;
        if (s->is_level || reach > 0) {
            end.x = s->is_level ? axis_step(&f->x, f->x.range.least, 0.02)
                                : axis_step(&f->x, at->x, -reach);
            series_add(&line, end);
            end.note = NULL;
            end.x = s->is_level ? axis_step(&f->x, f->x.range.most, -0.02)
                                : axis_step(&f->x, at->x, reach);
        }
        series_add(&line, end);
    }
    free(s->points);
    s->points = line.points;
    s->count = line.count;
}

/* Values that do not fit across their bars are turned, or else dropped. Returns the height that the
 * notes need above their points. */
static double place_notes(page *p, figure *f)
{
    const double font_size = p->font_size - 1;
    double widest = 0;
    FOR_EACH_SERIES (s, f) {
        FOR_EACH_POINT (at, s) {
            widest = fmax(widest, at->note ? text_width(at->note, font_size) : 0);
        }
    }
    const double pitch = p->bar_width * category_width(p, f);
    p->turns_values = p->bar_width > 0 && widest > 0.95 * pitch;
    if (!p->turns_values || pitch > 0.75 * line_height(font_size)) {
        return p->turns_values ? widest : widest > 0 ? 0.6 * line_height(font_size) : 0;
    }
    FOR_EACH_SERIES (s, f) {
        FOR_EACH_POINT (at, s) {
            free(at->note);
            at->note = NULL;
        }
    }
    return 0;
}

/* ---- Panels ---- */

static void choose_grid(page *p, const figure *f)
{
    const double narrowest = 18 * digit_width(p->font_size);
    const size_t panels = f->panels.count ? f->panels.count : 1;
    const size_t most_across = (size_t)fmax(1, (p->width - 0.5) / narrowest);
    p->down = (panels + most_across - 1) / most_across;
    p->across = (panels + p->down - 1) / p->down;
    for (size_t i = 0; i < f->panels.count; i++) {
        const double name = text_width(f->panels.items[i], p->font_size) + GUTTER;
        widen_for(p, 0.7 + (double)p->across * name);
    }
    widen_for(p, text_width(f->x.label, p->font_size));
}

/* A note is centred on its point, which may be close to the panel's end. */
static double right_margin(const page *p, const figure *f)
{
    const double last = figure_x_extent(f).most;
    double margin = 2 * EDGE;
    FOR_EACH_SERIES (s, f) {
        FOR_EACH_POINT (at, s) {
            if (at->note && at->x == last && s->shape == SHAPE_CURVE) {
                margin = fmax(margin, text_width(at->note, p->font_size - 1) / 2);
            }
        }
    }
    return margin;
}

static void set_left(page *p, const figure *f, double tick_width)
{
    p->left = 1.1 * line_height(p->font_size) + tick_width + 1.8 * digit_width(p->font_size);
    p->step_x = (p->width - p->left - right_margin(p, f) + GUTTER) / (double)p->across;
    p->panel_width = p->step_x - GUTTER;
}

/* A long name may borrow room from short neighbours. */
static bool names_collide(const page *p, const figure *f)
{
    const string_list *names = &f->x.categories;
    const double pitch = category_width(p, f);
    double before = 0.8 * pitch; /* the ends have no neighbours, only the margins */
    bool collide = false;
    for (size_t i = 0; i <= names->count; i++) {
        const double own =
            i < names->count ? text_width(names->items[i], p->font_size) : 0.8 * pitch;
        collide |= (before + own) / 2 > 0.92 * pitch;
        before = own;
    }
    return collide;
}

/* The height of the labels under a panel. */
static double place_ticks(page *p, const figure *f)
{
    const double widest = axis_widest_tick(&f->x, p->font_size);
    const double line = line_height(p->font_size);
    p->slants_ticks = f->x.scale == SCALE_CATEGORIES && names_collide(p, f);
    return p->slants_ticks ? M_SQRT1_2 * widest + line : 1.2 * line;
}

static void set_heights(page *p, const figure *f, double above)
{
    const double line = line_height(p->font_size);
    const double head = f->panels.count ? 1.2 * line : 0;
    const double foot = place_ticks(p, f);
    const double below = p->legend_top + line * (*f->x.label ? 1.3 : 0.3);
    const double usual = fmin(0.52 * p->width, 3.3) * (p->down > 1     ? 0.42
                                                       : p->across > 1 ? 0.7
                                                                       : 1);
    p->step_y = f->format.height > 0 ? (f->format.height - above - below) / (double)p->down
                                     : head + usual + foot;
    p->panel_height = p->step_y - head - foot;
    p->height = above + (double)p->down * p->step_y + below;
    p->top = p->height - above - head;
}

static bool check_axis(const figure_axis *a, extent values, failure *why)
{
    const double least = a->from.is_given ? a->from.at : values.least;
    if (a->scale == SCALE_LOG && !(least > 0)) {
        return refuse(why, "a logarithmic axis of %s has no place for %g", a->label, least);
    }
    return ((!a->from.is_given || a->from.at < values.most) &&
            (!a->to.is_given || a->to.at > values.least)) ||
           refuse(why, "the range of %s holds none of its values, which are from %.3g to %.3g",
                  a->label, values.least, values.most);
}

static void fit_y(page *p, figure *f)
{
    const axis_space space = {p->panel_height, p->font_size, .is_vertical = true};
    if (f->y.scale == SCALE_ERRORS) {
        error_axis_fit(f, space);
        return;
    }
    extent values = figure_y_extent(f);
    f->y.scale = axis_scale_for(&f->y, values);
    const figure_axis bare = {.scale = f->y.scale,
                              .range = {f->y.scale == SCALE_LOG ? values.least : 0, values.most}};
    const double headroom = fmin(place_notes(p, f) / p->panel_height, 0.5);
    values.most = axis_step(&bare, values.most, headroom / (1 - headroom));
    axis_fit(&f->y, values, (value_list){0}, space);
}

/* A slanted label runs down and to the left of its tick, and must stay on the page. */
static double slant_overhang(const page *p, const figure *f)
{
    const double pitch = category_width(p, f);
    double overhang = 0;
    for (size_t i = 0; p->slants_ticks && i < f->x.categories.count; i++) {
        const double reach = M_SQRT1_2 * text_width(f->x.categories.items[i], p->font_size);
        overhang = fmax(overhang, reach + EDGE - p->left - ((double)i + 0.5) * pitch);
    }
    return overhang;
}

static bool check_room(const page *p, const figure *f, failure *why)
{
    const double pitch = category_width(p, f);
    if (p->panel_width < LEAST_PANEL || p->panel_height < LEAST_PANEL) {
        return refuse(why,
                      "%.3g by %.3g inches leave no room for the axes beside text of %g points",
                      p->width, p->height, p->font_size);
    }
    return f->x.categories.count == 0 || pitch > 0.8 * line_height(p->font_size) ||
           refuse(why,
                  "the names of %zu groups do not fit in %.3g inches; choose fewer rows, or "
                  "give a larger --width",
                  f->x.categories.count, p->width);
}

/* Each axis' length depends on the other's labels, so the left margin starts as a guess. */
static bool place_panels(page *p, figure *f, double above, failure *why)
{
    const extent x_values = figure_x_extent(f);
    if (!check_axis(&f->x, x_values, why) || !check_axis(&f->y, figure_y_extent(f), why)) {
        return false;
    }
    set_left(p, f, 4 * digit_width(p->font_size));
    const value_list sizes = figure_sizes(f);
    axis_fit(&f->x, x_values, sizes,
             (axis_space){fmax(p->panel_width, LEAST_PANEL), .font_size = p->font_size});
    free(sizes.items);
    set_heights(p, f, above);
    if (!check_room(p, f, why)) {
        return false;
    }
    fit_y(p, f);
    const double ticks = axis_widest_tick(&f->y, p->font_size);
    set_left(p, f, ticks);
    set_left(p, f, ticks + slant_overhang(p, f));
    return check_room(p, f, why);
}

bool page_lay_out(page *out, figure *f, failure *why)
{
    const double above = page_begin(out, f);
    if (f->x.scale == SCALE_CATEGORIES) {
        dodge(out, f);
    }
    contrast_series(f);
    add_rings(f);
    choose_grid(out, f);
    place_legend(out, f);
    if (!place_panels(out, f, above, why)) {
        return false;
    }
    FOR_EACH_SERIES (s, f) {
        stretch_lines(f, s);
    }
    return true;
}

void page_free(page *p)
{
    strings_free(&p->heading);
}
