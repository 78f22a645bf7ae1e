#include "report/draw/script.h"

#include "report/draw/text.h"
#include "support/memory.h"
#include "support/utf8.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

/* Each terminal has its own idea of a point, for text, lines and markers. */
static const struct {
    const char *extension, *terminal, *options;
    int dots; /* an inch, in the terminal's size */
    double marker_scale, key_spacing;
} FORMATS[IMAGE_FORMATS] = {
    [IMAGE_PDF] = {"pdf", "pdfcairo", "fontscale 0.75 linewidth 1.8 pointscale 0.75", 1, 1, 1.1},
    [IMAGE_SVG] = {"svg", "svg", "background \"white\"", 72, 0.7, 0.92},
    [IMAGE_PNG] = {"png", "pngcairo", "fontscale 2.08 linewidth 2.78 pointscale 2.3", 200, 1, 1.1},
    [IMAGE_EPS] = {"eps", "epscairo", "fontscale 0.75 linewidth 1.8 pointscale 0.75", 1, 1, 1.1},
};

static const char *const DASHES[DASH_COUNT] = {"solid",  "(10,6)",         "(2,5)",  "(12,5,2,5)",
                                               "(24,6)", "(12,5,2,5,2,5)", "(5,12)", "(2,4,2,14)"};

const char *image_extension(image_format format)
{
    return FORMATS[format].extension;
}

/* ---- Text ---- */

/* gnuplot's versions differ in how many digits an octal escape takes, so a digit after one is
 * escaped too. */
static void put_string(FILE *out, const char *text)
{
    bool escaped = false;
    fputc('"', out);
    for (const char *c = text; *c; c++) {
        const unsigned char byte = (unsigned char)*c;
        escaped = iscntrl(byte) || strchr("\\\"'`@#;", byte) || (escaped && isdigit(byte));
        fprintf(out, escaped ? "\\%03o" : "%c", byte);
    }
    fputc('"', out);
}

static void put_text(FILE *out, const char *text)
{
    AUTO_FREE char *line = utf8_one_line(text);
    put_string(out, line);
}

/* gnuplot takes a name that starts with | or < for a command. */
static void put_path(FILE *out, const char *path)
{
    AUTO_FREE char *safe =
        format_text("%s%s", isalnum((unsigned char)*path) || *path == '/' ? "" : "./", path);
    put_string(out, safe);
}

void script_print(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (const char *c = format; *c; c++) {
        switch (*c == '%' ? *++c : 0) {
        case 'q':
            put_text(out, va_arg(arguments, const char *));
            break;
        case 's':
            fputs(va_arg(arguments, const char *), out);
            break;
        case 'd':
            fprintf(out, "%d", va_arg(arguments, int));
            break;
        case 'z':
            fprintf(out, "%zu", va_arg(arguments, size_t));
            break;
        case 'g':
            fprintf(out, "%.6g", va_arg(arguments, double));
            break;
        case 'c':
            fprintf(out, "rgb \"#%06X\"", va_arg(arguments, unsigned));
            break;
        default:
            fputc(*c, out);
        }
    }
    va_end(arguments);
}

/* A length, to the precision that anyone would edit it at. */
static double rounded(double length)
{
    return round(100 * length) / 100;
}

/* ---- Data ---- */

static bool has_notes(const series *s)
{
    bool found = false;
    FOR_EACH_POINT (p, s) {
        found |= p->note != NULL;
    }
    return found;
}

void script_put_data(FILE *out, const figure *f)
{
    script_print(out, "# x is %q, and y is %q.\n", f->x.label, f->y.label ? f->y.label : "");
    fputs("# Columns: x, y, the ends of y's 95% interval, the panel, and any note.\n", out);
    FOR_EACH_SERIES (s, f) {
        script_print(out, "\n\n# index %z: %q\n", (size_t)(s - f->series), s->label);
        const bool noted = has_notes(s);
        FOR_EACH_POINT (p, s) {
            fprintf(out, "%.10g", p->x);
            script_print(out, noted ? " %g %g %g %z %q\n" : " %g %g %g %z\n", p->y, p->low, p->high,
                         p->panel + 1, p->note ? p->note : "");
        }
    }
}

/* ---- The page and the axes ---- */

void script_put_page(FILE *out, const drawing *d)
{
    const page *p = d->page;
    const char *family = d->figure->format.font ? d->figure->format.font : "DejaVu Sans";
    AUTO_FREE char *font = format_text("%s,%g", family, p->font_size);
    AUTO_FREE char *dots = FORMATS[d->format].dots > 1
                               ? format_text("%d * ", FORMATS[d->format].dots)
                               : allocate(1, 1);
    AUTO_FREE char *output = format_text("%s.%s", d->output, image_extension(d->format));
    fprintf(out, "set encoding utf8\nwidth = %.3f; height = %.3f  # inches, as all lengths are\n",
            p->width, p->height);
    script_print(out, "set terminal %s size %swidth, %sheight font %q %s\nset output ",
                 FORMATS[d->format].terminal, dots, dots, font, FORMATS[d->format].options);
    put_path(out, output);
    fputs("\ndata = ", out);
    (*d->data == '$' ? put_string : put_path)(out, d->data);
    fprintf(out, "\n\n%s\n", d->style);

    const double line = line_height(p->font_size);
    if (d->figure->title) {
        script_print(
            out,
            "set label %q at screen 0.5, screen 1 - %g / height center font \",%g\" noenhanced\n",
            d->figure->title, rounded(line), p->font_size + 2);
    }
    for (size_t i = 0; i < p->heading.count; i++) {
        script_print(out, "set label %q at screen 0.5, screen 1 - %g / height center noenhanced\n",
                     p->heading.items[i], rounded(line * (2.3 + (double)i)));
    }
}

/* A tick's label is a format, in which a percent sign must be doubled. */
static void put_ticks(FILE *out, const char *name, const figure_axis *a, bool labelled)
{
    fprintf(out, "set %stics (", name);
    for (size_t i = 0; i < a->ticks.count; i++) {
        AUTO_FREE char *label = allocate(2, strlen(a->tick_labels.items[i]) + 1);
        char *end = label;
        for (const char *c = a->tick_labels.items[i]; labelled && *c; c++) {
            end = *c == '%' ? stpcpy(end, "%%") : mempcpy(end, c, 1);
        }
        script_print(out, "%s%q %g", i ? ", " : "", label, a->ticks.items[i]);
    }
    fputs(a->scale == SCALE_CATEGORIES ? ") noenhanced scale 0\n" : ")\n", out);
}

/* Ticks are listed, since gnuplot's versions differ on what a step means on a logarithmic axis. */
void script_put_axis(FILE *out, const char *name, const figure_axis *a)
{
    if (a->scale == SCALE_LOG || a->scale == SCALE_ERRORS) {
        fprintf(out, "set logscale %s\n", name);
    }
    script_print(out, "set %srange [%g:%g]\n", name, a->range.least, a->range.most);
    put_ticks(out, name, a, true);
    if (a->has_minor_ticks) {
        const bool has_thirds = a->range.most <= 1000 * a->range.least &&
                                (double)a->ticks.count > log10(a->range.most / a->range.least) + 1;
        script_print(out, "set for [e = %g:%g] for [m in %q] %stics add (\"\" m * 10.0**e 1)\n",
                     floor(log10(a->range.least)), floor(log10(a->range.most)),
                     has_thirds ? "3 4 6 7 8 9" : "2 3 4 5 6 7 8 9", name);
    }
}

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
                 f->x.label, rounded(middle_x), rounded(p->legend_top + 0.8 * line));
    script_put_axis(out, "y", &f->y);
    script_print(
        out,
        "set label %q at screen %g / width, screen %g / height center rotate by 90 noenhanced\n",
        f->y.label, rounded(0.55 * line), rounded(fmin(middle_y, p->height - half_label)));
    put_rules(out, &f->y);
}

static size_t count_letters(const char *text)
{
    size_t letters = 0;
    for (const char *c = text; *c; c++) {
        letters += (*c & 0xC0) != 0x80;
    }
    return letters;
}

/* gnuplot takes every letter to be as wide as a digit, which `width` corrects. */
static void put_key(FILE *out, const drawing *d)
{
    const page *p = d->page;
    double letters = 0;
    FOR_EACH_SERIES (s, d->figure) {
        letters = fmax(letters, page_has_in_columns(p, s) ? (double)count_letters(s->label) : 0);
    }
    script_print(out,
                 "set key at screen 0.5, screen %g / height center top vertical maxrows %z Left "
                 "reverse samplen %d spacing %g width %g noenhanced\n",
                 rounded(p->legend_top), p->legend_rows ? p->legend_rows : 1, SAMPLE_DIGITS - 1,
                 FORMATS[d->format].key_spacing,
                 round(10 * (p->column_width / digit_width(p->font_size) - letters)) / 10);
}

/* ---- Series ---- */

/* A filled marker looks larger than an open one, except for the two triangles. */
double script_marker_size(const drawing *d, int marker, double size)
{
    const bool is_heavy = marker > 3 && marker % 2 && marker != 9 && marker != 11;
    const double shape = is_heavy ? 0.7 : 0.95;
    return rounded(size * shape * FORMATS[d->format].marker_scale * d->page->font_size / 8);
}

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
    if (has_notes(s)) {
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
                rounded((p->width - text_width(s->label, p->font_size) + sample) / 2),
                rounded(p->legend_top - line_height(p->font_size) * ((double)row++ + 0.5)));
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
                 rounded(left), rounded(left + p->panel_width), rounded(top - p->panel_height),
                 rounded(top));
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
            put_ticks(out, "y", &d->figure->y, false);
        }
        for (size_t i = column ? column : d->page->across; i < d->figure->panels.count;
             i += d->page->across) {
            put_panel(out, d, i);
            fprintf(out, "panel = %zu; replot\n", i + 1);
        }
    }
    fputs("unset multiplot\n", out);
}

void script_put(FILE *out, const drawing *d)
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
