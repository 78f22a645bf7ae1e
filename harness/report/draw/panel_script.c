#include "report/draw/panel_script.h"

#include "report/draw/text.h"

static const char *const DASHES[DASH_COUNT] = {"solid",  "(10,6)",         "(2,5)",  "(12,5,2,5)",
                                               "(24,6)", "(12,5,2,5,2,5)", "(5,12)", "(2,4,2,14)"};

/* ---- The axes and the legend ---- */

static void put_rules(FILE *out, const figure_axis *y)
{
    static const char rule[] = "set arrow from graph 0, first %g to graph 1, first %g nohead back "
                               "lc rgb \"#808080\" dt %s\n";
    if (y->rule > 0 && y->rule > y->range.least && y->rule < y->range.most) {
        script_print(out, rule, y->rule, y->rule, DASHES[0]);
    }
    for (size_t i = 0; i < y->breaks.count; i++) {
        script_print(out, rule, y->breaks.items[i], y->breaks.items[i], DASHES[2]);
    }
}

static void put_axes(FILE *out, const drawing *d)
{
    const figure *f = d->figure;
    const page *p = d->page;
    const double line = line_height(p->font_size);
    const double middle_x = p->left + (p->step_x * (double)(p->across - 1) + p->panel_width) / 2;
    const double middle_y = p->top - (p->step_y * (double)(p->down - 1) + p->panel_height) / 2;
    const double half_label = text_width(f->y.label, p->font_size) / 2;
    script_put_axis(out, "x", &f->x);
    fputs(p->slants_ticks ? "set xtics rotate by 45 right\n" : "", out);
    fputs(f->x.scale == SCALE_CATEGORIES ? "" : "set grid xtics\n", out);
    script_print(out, "set label %q at screen %g / width, screen %g / height center noenhanced\n",
                 f->x.label, round_length(middle_x), round_length(p->legend_top + 0.8 * line));
    script_put_axis(out, "y", &f->y);
    script_print(
        out,
        "set label %q at screen %g / width, screen %g / height center rotate by 90 noenhanced\n",
        f->y.label, round_length(0.55 * line),
        round_length(fmin(middle_y, p->height - half_label)));
    put_rules(out, &f->y);
}

/* gnuplot takes every letter to be as wide as a digit, which `width` corrects. */
static void put_key(FILE *out, const drawing *d)
{
    const page *p = d->page;
    double letters = 0;
    FOR_EACH_SERIES (s, d->figure) {
        letters = fmax(letters, page_has_in_columns(p, s) ? (double)count_characters(s->label) : 0);
    }
    script_print(out,
                 "set key at screen 0.5, screen %g / height center top vertical maxrows %z Left "
                 "reverse samplen %d spacing %g width %g noenhanced\n",
                 round_length(p->legend_top), p->legend_rows ? p->legend_rows : 1,
                 SAMPLE_DIGITS - 1, script_key_spacing(d),
                 round(10 * (p->column_width / digit_width(p->font_size) - letters)) / 10);
}

/* ---- Series ---- */

/* Errors are often equal, so each curve's markers are smaller than the last one's. */
static double relative_size(const figure *f, const series *s)
{
    const double later = (double)(f->series + f->series_count - 1 - s) / (double)f->series_count;
    return s->shape == SHAPE_RINGS      ? 2
           : s->shape == SHAPE_MARKS    ? 1.5
           : s->shape == SHAPE_CLOUD    ? 0.6
           : f->y.scale == SCALE_ERRORS ? 0.75 + 0.7 * later
                                        : 1;
}

static void put_styles(FILE *out, const drawing *d)
{
    FOR_EACH_SERIES (s, d->figure) {
        const line_style style = s->style;
        script_print(out, "set linetype %z lc %c dt %s", (size_t)(s - d->figure->series) + 1,
                     style.colour, DASHES[s->shape == SHAPE_BARS ? 0 : style.dashes % DASH_COUNT]);
        if (s->shape == SHAPE_LIMIT || s->shape == SHAPE_BARS) {
            fputs(s->shape == SHAPE_LIMIT ? " lw 1.8\n" : " lw 0.5\n", out);
        } else {
            script_print(out, " lw 1 pt %d ps %g\n", style.marker,
                         script_marker_size(d, style.marker, relative_size(d->figure, s)));
        }
    }
    if (d->page->bar_width > 0) {
        script_print(out, "set boxwidth %g\n", d->page->bar_width);
    }
}

/* Begins a clause of the plot command, up to its y. */
static void put_clause(FILE *out, const figure *f, const series *s, const char *column,
                       bool *is_first)
{
    script_print(out, "%s \\\n    data index %z using 1:", *is_first ? "plot" : ",",
                 (size_t)(s - f->series));
    script_print(out, f->panels.count > 1 ? "($5 == panel ? $%s : NaN)" : "%s", column);
    *is_first = false;
}

static bool has_intervals(const series *s)
{
    bool found = false;
    FOR_EACH_POINT (p, s) {
        found |= p->low < p->high;
    }
    return found && s->shape != SHAPE_LIMIT && s->shape != SHAPE_CLOUD;
}

/* Whether another curve has a note just as far along, and higher up. */
static bool notes_go_below(const figure *f, const series *s)
{
    const point *own = &s->points[s->count - 1];
    bool below = false;
    FOR_EACH_SERIES (other, f) {
        const point *theirs = &other->points[other->count - 1];
        below |= own->note && theirs->note && theirs->x == own->x && theirs->y > own->y;
    }
    return below && s->shape == SHAPE_CURVE;
}

/* The intervals are vectors because yerrorbars blanks a disc around each point. */
static void put_extras(FILE *out, const drawing *d, const series *s, bool *is_first)
{
    const figure *f = d->figure;
    const size_t type = (size_t)(s - f->series) + 1;
    if (s->shape == SHAPE_STEMS) {
        put_clause(out, f, s, "2", is_first);
        script_print(out, " with impulses lt %z notitle", type);
    }
    if (has_intervals(s)) {
        put_clause(out, f, s, "3", is_first);
        script_print(out, ":(0):($4 - $3) with vectors heads size screen 0.025 / width, 90 fixed ");
        script_print(out, s->shape == SHAPE_BARS ? "lc \"black\"" : "lc %z", type);
        fputs(" dt solid lw 0.7 notitle", out);
    }
    if (series_has_notes(s)) {
        put_clause(out, f, s, notes_go_below(f, s) ? "3" : "4", is_first);
        script_print(out, ":6 with labels %s font \",%g\" noenhanced notitle",
                     d->page->turns_values    ? "left rotate by 90 offset 0, 0.25"
                     : s->shape == SHAPE_BARS ? "center offset 0, 0.5"
                     : notes_go_below(f, s)   ? "center offset 0, -0.75"
                                              : "center offset 0, 0.75",
                     d->page->font_size - 1);
    }
}

static void put_with(FILE *out, const figure *f, const series *s)
{
    static const char *const styles[] = {
        [SHAPE_LIMIT] = "lines",       [SHAPE_CLOUD] = "points", [SHAPE_MARKS] = "points",
        [SHAPE_CURVE] = "linespoints", [SHAPE_STEMS] = "points", [SHAPE_BARS] = "boxes",
        [SHAPE_RINGS] = "points"};
    script_print(out, " with %s lt %z", styles[s->shape], (size_t)(s - f->series) + 1);
}

static void put_key_entry(FILE *out, const figure *f, const series *s)
{
    fputs(", \\\n    keyentry", out);
    put_with(out, f, s);
    script_print(out, " title %q", s->label);
}

/* Limits lie beneath the data, but follow them in the key. Entries that are too wide for its
 * columns get a row each, and come last, since gnuplot would leave gaps for them. */
static void put_late_entries(FILE *out, const drawing *d)
{
    const page *p = d->page;
    FOR_EACH_SERIES (s, d->figure) {
        if (s->shape == SHAPE_LIMIT && page_has_in_columns(p, s)) {
            put_key_entry(out, d->figure, s);
        }
    }
    const double sample = (SAMPLE_DIGITS + 1) * digit_width(p->font_size);
    size_t row = p->legend_rows;
    FOR_EACH_SERIES (s, d->figure) {
        if (*s->label && !page_has_in_columns(p, s)) {
            put_key_entry(out, d->figure, s);
            script_print(
                out, " at screen %g / width, screen %g / height",
                round_length((p->width - text_width(s->label, p->font_size) + sample) / 2),
                round_length(p->legend_top - line_height(p->font_size) * ((double)row++ + 0.5)));
        }
    }
}

static void put_plot(FILE *out, const drawing *d)
{
    const figure *f = d->figure;
    bool is_first = true;
    FOR_EACH_SERIES (s, f) {
        put_clause(out, f, s, "2", &is_first);
        put_with(out, f, s);
        const bool is_titled = s->shape != SHAPE_LIMIT && page_has_in_columns(d->page, s);
        script_print(out, is_titled ? " title %q" : " notitle", s->label);
    }
    FOR_EACH_SERIES (s, f) {
        put_extras(out, d, s, &is_first);
    }
    put_late_entries(out, d);
    fputc('\n', out);
}

/* ---- Panels ---- */

static void put_panel(FILE *out, const drawing *d, size_t index)
{
    const page *p = d->page;
    const size_t row = index / p->across;
    const double left = p->left + p->step_x * (double)(index % p->across);
    const double top = p->top - p->step_y * (double)row;
    script_print(out,
                 "set margins screen %g / width, screen %g / width, screen %g / height, screen %g "
                 "/ height\n",
                 round_length(left), round_length(left + p->panel_width),
                 round_length(top - p->panel_height), round_length(top));
    if (d->figure->panels.count > 0) {
        script_print(out, "set label 99 %q at graph 0.5, graph 1 center offset 0, 0.6 noenhanced\n",
                     d->figure->panels.items[index]);
    }
}

/* The first panel brings the legend and the labels, and the left column the labels of y's ticks. */
static void put_further_panels(FILE *out, const drawing *d)
{
    fputs("\nunset key\nunset label\n", out);
    for (size_t column = 0; column < d->page->across; column++) {
        if (column == 1) {
            script_put_ticks(out, "y", &d->figure->y, false);
        }
        for (size_t i = column ? column : d->page->across; i < d->figure->panels.count;
             i += d->page->across) {
            put_panel(out, d, i);
            fprintf(out, "panel = %zu; replot\n", i + 1);
        }
    }
    fputs("unset multiplot\n", out);
}

void panels_put_script(FILE *out, const drawing *d)
{
    const bool has_panels = d->figure->panels.count > 1;
    script_put_page(out, d);
    put_axes(out, d);
    put_key(out, d);
    put_panel(out, d, 0);
    fputc('\n', out);
    put_styles(out, d);
    fputs(has_panels ? "\nset multiplot\npanel = 1\n" : "\n", out);
    put_plot(out, d);
    if (has_panels) {
        put_further_panels(out, d);
    }
    fputs("unset output\n", out);
}
