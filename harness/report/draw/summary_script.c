#include "report/draw/summary_script.h"

#include "report/draw/text.h"

#include <string.h>

/* In inches. */
static const double LEAST_AXIS = 2.2;
static const double GAP = 0.12;

static const point *marked_point(const series *s)
{
    const point *p = s->points;
    while (!p->marked) {
        p++;
    }
    return p;
}

static double names_left(const figure *f, double font_size)
{
    double widest = 0;
    for (size_t i = 0; i < f->panels.count; i++) {
        widest = fmax(widest, text_width(f->panels.items[i], font_size));
    }
    return widest + 1.5 * GAP;
}

void summary_lay_out(page *out, figure *f)
{
    const double above = page_begin(out, f);
    double names = 0;
    double notes = 0;
    FOR_EACH_SERIES (s, f) {
        names = fmax(names, text_width(s->label, out->font_size));
        notes = fmax(notes, text_width(marked_point(s)->note, out->font_size));
    }
    out->left = names_left(f, out->font_size) + names + GAP;
    out->panel_width = fmax(LEAST_AXIS, out->width - out->left - notes - 2 * GAP);
    out->width = out->left + out->panel_width + notes + 2 * GAP;
    out->panel_height = 1.1 * line_height(out->font_size) * (double)f->series_count;
    out->top = out->panel_height + 3 * line_height(out->font_size);
    out->height = out->top + above;
    axis_fit(&f->x, figure_x_extent(f), (value_list){0},
             (axis_space){out->panel_width, .font_size = out->font_size});
}

static void put_line_text(FILE *out, const drawing *d, size_t i)
{
    static const char label[] = "set label %q at screen %g / width, first %z noenhanced\n";
    const figure *f = d->figure;
    const page *p = d->page;
    if (i == 0 || strcmp(f->panels.items[i], f->panels.items[i - 1]) != 0) {
        script_print(out, label, f->panels.items[i], GAP / 2, i + 1);
        script_print(
            out,
            "set arrow from screen %g / width, first %z.5 rto screen 1 - %g / width, first 0 "
            "nohead back lc rgb \"#808080\" lw 0.4\n",
            GAP / 2, i, GAP);
    }
    script_print(out, label, f->series[i].label, names_left(f, p->font_size), i + 1);
    script_print(out, label, marked_point(&f->series[i])->note, p->left + p->panel_width + GAP,
                 i + 1);
}

void summary_put_script(FILE *out, const drawing *d)
{
    const figure *f = d->figure;
    const page *p = d->page;
    script_put_page(out, d);
    script_put_axis(out, "x", &f->x);
    script_print(
        out,
        "set margins screen %g / width, screen %g / width, screen %g / height, screen %g / height\n"
        "set label %q at graph 0.5, screen %g / height center\n"
        "set yrange [%z.5:0.5]\nunset ytics\nunset key\nset border 1\nset grid xtics noytics\n"
        "set arrow from 1, graph 0 to 1, graph 1 nohead back lc rgb \"#808080\" lw 1.4\n",
        p->left, p->left + p->panel_width, p->top - p->panel_height, p->top, f->x.label,
        0.9 * line_height(p->font_size), f->series_count);
    for (size_t i = 0; i < f->series_count; i++) {
        put_line_text(out, d, i);
    }
    FOR_EACH_SERIES (s, f) {
        const size_t i = (size_t)(s - f->series);
        script_print(
            out,
            "%s \\\n    data index %z using 1:($5 - 0.22):(0):(0.44) with vectors nohead lc %c, "
            "\\\n    data index %z using 1:(strcol(6) eq \"\" ? NaN : $5) with points lc %c pt %d "
            "ps %g",
            i ? "," : "plot", i, s->style.colour, i, s->style.colour, s->style.marker,
            script_marker_size(d, s->style.marker, 1.6));
    }
    fputs("\nunset output\n", out);
}
