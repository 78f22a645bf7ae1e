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

/* ---- Data ---- */

void script_put_data(FILE *out, const figure *f)
{
    script_print(out, "# x is %q, and y is %q.\n", f->x.label, f->y.label ? f->y.label : "");
    fputs("# Columns: x, y, the ends of y's 95% interval, the panel, and any note.\n", out);
    FOR_EACH_SERIES (s, f) {
        script_print(out, "\n\n# index %z: %q\n", (size_t)(s - f->series), s->label);
        const bool noted = series_has_notes(s);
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
            d->figure->title, round_length(line), p->font_size + 2);
    }
    for (size_t i = 0; i < p->heading.count; i++) {
        script_print(out, "set label %q at screen 0.5, screen 1 - %g / height center noenhanced\n",
                     p->heading.items[i], round_length(line * (2.3 + (double)i)));
    }
}

/* A tick's label is a format, in which a percent sign must be doubled. */
void script_put_ticks(FILE *out, const char *name, const figure_axis *a, bool labelled)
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
    if (axis_is_logarithmic(a)) {
        fprintf(out, "set logscale %s\n", name);
    }
    script_print(out, "set %srange [%g:%g]\n", name, a->range.least, a->range.most);
    script_put_ticks(out, name, a, true);
    if (a->has_minor_ticks) {
        const bool has_thirds = a->range.most <= 1000 * a->range.least &&
                                (double)a->ticks.count > log10(a->range.most / a->range.least) + 1;
        script_print(out, "set for [e = %g:%g] for [m in %q] %stics add (\"\" m * 10.0**e 1)\n",
                     floor(log10(a->range.least)), floor(log10(a->range.most)),
                     has_thirds ? "3 4 6 7 8 9" : "2 3 4 5 6 7 8 9", name);
    }
}

/* ---- Sizes that depend on the terminal ---- */

/* A filled marker looks larger than an open one, except for the two triangles. */
double script_marker_size(const drawing *d, int marker, double size)
{
    const bool is_heavy = marker > 3 && marker % 2 && marker != 9 && marker != 11;
    const double shape = is_heavy ? 0.7 : 0.95;
    return round_length(size * shape * FORMATS[d->format].marker_scale * d->page->font_size / 8);
}

double script_key_spacing(const drawing *d)
{
    return FORMATS[d->format].key_spacing;
}
