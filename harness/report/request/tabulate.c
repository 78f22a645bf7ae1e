/* `assay table`: one table, for the user's own paper. */
#include "formats/output_file.h"
#include "report/format.h"
#include "report/markup/markup.h"
#include "report/request/grid.h"
#include "support/memory.h"
#include "support/paths.h"

#include <stdlib.h>
#include <unistd.h>

typedef enum { AS_MARKDOWN, AS_LATEX, AS_CSV, TABLE_FORMATS } table_format;

static const char MEAN[] = "geometric mean";

typedef struct {
    const selection *selected;
    grid grid;
    bool is_csv;
    bool has_intervals;
    unit *units; /* of each column */
} tabulation;

/* ---- Columns ---- */

/* All columns of one quantity share a unit. */
static unit choose_unit(const tabulation *t, bool of_rival)
{
    const selection *s = t->selected;
    if (!of_rival && s->chosen.unit.size > 0) {
        return s->chosen.unit;
    }
    extent values = EMPTY_EXTENT;
    for (size_t column = 0; column < t->grid.column_count; column++) {
        const bool counts = is_ratio_to_itself(s->chosen.y, t->grid.columns[column]) == of_rival;
        for (size_t i = 0; counts && i < t->grid.lines.count; i++) {
            extent_include(&values, t->grid.cells[i * t->grid.column_count + column].shown.value);
        }
    }
    const char *base = of_rival ? "s" : quantity_unit(s->chosen.y, rows_fastest(s->data->rows));
    return unit_for_range(values.least, values.most, base);
}

static void choose_units(tabulation *t)
{
    const unit units[] = {choose_unit(t, false), choose_unit(t, true)};
    t->units = allocate(t->grid.column_count, sizeof *t->units);
    for (size_t column = 0; column < t->grid.column_count; column++) {
        t->units[column] =
            units[is_ratio_to_itself(t->selected->chosen.y, t->grid.columns[column])];
    }
}

static void add_column(report_table *out, const char *heading, const char *suffix,
                       const char *below)
{
    strings_take(&out->headings, format_text("%s%s", heading, suffix));
    strings_add(&out->subheadings, below);
}

static void add_headings(report_table *out, const tabulation *t)
{
    const selection *s = t->selected;
    for (size_t i = 0; i < t->grid.keys.count; i++) {
        const char *name = column_short_name(t->grid.keys.items[i]);
        add_column(out, label_or(&s->chosen, name, name), "", "");
    }
    for (size_t column = 0; column < t->grid.column_count; column++) {
        AUTO_FREE char *name = curve_label(&s->chosen, &t->grid.column_keys, t->grid.columns,
                                           t->grid.columns[column].items[0]);
        const char *heading = *name ? name : s->chosen.y->label;
        add_column(out, heading, "",
                   *t->units[column].text ? t->units[column].text : s->chosen.y->label);
        if (t->is_csv && t->has_intervals) {
            add_column(out, heading, " low", "");
            add_column(out, heading, " high", "");
        }
        if (t->is_csv) {
            add_column(out, heading, " best", "");
            add_column(out, heading, " doubtful", "");
        }
    }
}

/* ---- Cells ---- */

/* The margin is the longer side of the interval, rounded up. */
static char *format_cell(const cell *c, unit in, bool has_interval)
{
    if (!(c->shown.value > 0)) {
        return format_text("%s", c->status);
    }
    const double value = c->shown.value / in.size;
    const int decimals = count_decimals(value, 3);
    const double step = pow(10, -decimals);
    const double margin =
        fmax(c->shown.high - c->shown.value, c->shown.value - c->shown.low) / in.size;
    char *text = format_text("%.*f", decimals, value);
    if (has_interval && margin > 0) {
        text = extend_text(text, " ± %.*f", decimals, step * ceil(margin / step - 1e-6));
    }
    return extend_text(text, "%s", c->is_doubtful ? DOUBT_MARK : "");
}

static void add_csv_cell(report_table *out, const tabulation *t, const cell *c, unit in)
{
    const double numbers[] = {c->shown.value, c->shown.low, c->shown.high};
    for (size_t i = 0; i < (t->has_intervals ? 3 : 1); i++) {
        strings_take(&out->body, c->shown.value > 0 ? format_text("%.6g", numbers[i] / in.size)
                                                    : allocate(1, 1));
    }
    strings_add(&out->body, c->is_best ? "1" : "0");
    strings_add(&out->body, c->is_doubtful ? "1" : "0");
}

/* A value that prints as the best one does is no worse to the reader. */
static bool prints_as_best(const tabulation *t, const cell *cells, size_t column)
{
    AUTO_FREE char *own =
        format_cell(&(cell){.shown = cells[column].shown, .status = ""}, t->units[column], false);
    bool same = cells[column].is_best;
    for (size_t i = 0; !same && i < t->grid.column_count; i++) {
        AUTO_FREE char *other =
            format_cell(&(cell){.shown = cells[i].shown, .status = ""}, t->units[i], false);
        same = cells[i].is_best && !strcmp(t->units[i].text, t->units[column].text) &&
               !strcmp(own, other);
    }
    return same;
}

/* `row` is NULL for the line of means. */
static void add_line(report_table *out, const tabulation *t, const data_row *row, const cell *cells)
{
    for (size_t i = 0; i < t->grid.keys.count; i++) {
        strings_take(&out->body,
                     row ? value_label(&t->selected->chosen, row, t->grid.keys.items[i], false)
                         : format_text("%s", i ? "" : MEAN));
    }
    for (size_t column = 0; column < t->grid.column_count; column++) {
        if (t->is_csv) {
            add_csv_cell(out, t, &cells[column], t->units[column]);
        } else {
            out->is_bold[out->body.count] = prints_as_best(t, cells, column);
            strings_take(&out->body,
                         format_cell(&cells[column], t->units[column], t->has_intervals));
        }
    }
}

/* These qualify the numbers, so the terminal shows them too. */
static void add_notes(report_table *out, const grid *g)
{
    if (g->lines.count > 1 && g->common < g->lines.count) {
        strings_take(
            &out->notes,
            g->common
                ? format_text(
                      "The mean is over the %zu of %zu lines in which every column has a value.",
                      g->common, g->lines.count)
                : format_text("There is no mean, since no line has a value in every column."));
    }
    for (size_t i = 0; i < g->lines.count * g->column_count; i++) {
        if (g->cells[i].is_doubtful && g->cells[i].shown.value > 0) {
            strings_include(&out->notes,
                            DOUBT_MARK " marks a value that rests on a doubtful time.");
        }
        if (g->cells[i].row && stored_failed(g->cells[i].row->stored)) {
            strings_take_once(&out->notes, format_text("%s did not pass on every case.",
                                                       g->cells[i].row->variant));
        }
    }
}

static report_table make_table(const tabulation *t)
{
    const selection *s = t->selected;
    const grid *g = &t->grid;
    report_table out = {.text_columns = g->keys.count,
                        .has_footer = g->lines.count > 1 && g->common > 0};
    AUTO_FREE char *what =
        quantity_label(&s->chosen, s->data, s->chosen.y, s->data->rows, (unit){0});
    strings_take(&out.captions, format_text("%s: %s%s%s", s->data->problem, what,
                                            *g->shared ? "; " : "", g->shared));
    add_headings(&out, t);
    out.is_bold = allocate((g->lines.count + 1) * out.headings.count, sizeof *out.is_bold);
    for (size_t i = 0; i < g->lines.count + out.has_footer; i++) {
        add_line(&out, t, g->lines.items[i], &g->cells[i * g->column_count]);
    }
    add_notes(&out, g);
    return out;
}

/* ---- The file ---- */

/* A CSV file among results would replace a problem's rows, or be taken for some. */
static bool read_format(table_format *format, const char *output, failure *why)
{
    static const char *const endings[] = {
        [AS_MARKDOWN] = ".md", [AS_LATEX] = ".tex", [AS_CSV] = ".csv"};
    const char *dot = output ? strrchr(output, '.') : endings[AS_MARKDOWN];
    *format = 0;
    while (*format < TABLE_FORMATS && !(dot && strcmp(dot, endings[*format]) == 0)) {
        ++*format;
    }
    if (*format != AS_CSV) {
        return *format < TABLE_FORMATS ||
               refuse(why, "-o %s: the name must end in .tex, .md or .csv", output);
    }
    AUTO_FREE char *folder = path_folder(output);
    AUTO_FREE char *manifest = runs_path(folder);
    return access(manifest, F_OK) != 0 ||
           refuse(
               why,
               "-o %s: a CSV file in a folder of results would be read as rows; put it elsewhere",
               output);
}

static bool write_table(const selection *s, table_format format, failure *why)
{
    static void (*const printers[])(FILE *, const report_table *) = {
        [AS_MARKDOWN] = markdown_print, [AS_LATEX] = booktabs_print, [AS_CSV] = csv_print};
    const char *path = s->asked->output;
    tabulation t = {s, grid_of(s), format == AS_CSV,
                    .has_intervals = !option_value(s->asked->given, "no-intervals")};
    choose_units(&t);
    CLEANUP(report_table_free) report_table made = make_table(&t);
    grid_free(&t.grid);
    free(t.units);
    for (size_t i = 0; path && i < made.notes.count; i++) {
        fprintf(stderr, "assay: %s: %s\n", path, made.notes.items[i]);
    }
    output_file file;
    if ((path && !make_parent_folder(path, why)) || !output_file_open(&file, path, why)) {
        return false;
    }
    printers[format](file.stream, &made);
    return output_file_close(&file, !ferror(file.stream), why);
}

bool table_write(const request *asked, failure *why)
{
    table_format format = AS_MARKDOWN;
    if (!read_format(&format, asked->output, why)) {
        return false;
    }
    selection s;
    const selection_rules rules = {&QUANTITIES[QUANTITY_TIME], .takes_any_y = true};
    const bool fine = selection_open(&s, asked, rules, why) && require_values(&s, why) &&
                      write_table(&s, format, why);
    return selection_close(&s, fine, why);
}
