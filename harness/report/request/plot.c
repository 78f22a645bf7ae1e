/* `assay plot`: one figure, for the user's own paper. */
#include "report/draw/gnuplot.h"
#include "report/kinds/kinds.h"
#include "report/request/selection.h"
#include "support/memory.h"
#include "support/paths.h"

typedef struct {
    const figure_kind *kind;
    image_format format;
    bool keeps_script;
} plot_request;

static bool read_format(image_format *format, const char *output, failure *why)
{
    const char *dot = output ? strrchr(output, '.') : NULL;
    for (*format = 0; dot && dot > output && dot[-1] != '/' && *format < IMAGE_FORMATS; ++*format) {
        if (strcmp(dot + 1, image_extension(*format)) == 0) {
            return true;
        }
    }
    return refuse(why, "give -o FILE, with a name that ends in .pdf, .svg, .png or .eps");
}

static const char *first_given(const request *asked, const char *const *options)
{
    while (*options && !option_value(asked->given, *options)) {
        options++;
    }
    return *options;
}

static bool read_plot_request(plot_request *out, const request *asked, failure *why)
{
    const char *kind = option_value(asked->given, "kind");
    out->keeps_script = option_value(asked->given, "script");
    out->kind = kind_named(kind ? kind : "rate", why);
    if (!out->kind || !read_format(&out->format, asked->output, why)) {
        return false;
    }
    const char *unfit =
        first_given(asked, (const char *[]){"y", "unit", "over", "y-scale", "y-range", NULL});
    if (unfit && !out->kind->y) {
        return refuse(why, "--%s does not apply to a figure of errors", unfit);
    }
    const char *x = option_value(asked->given, "x");
    return !x || !out->kind->x || strcmp(x, out->kind->x) == 0 ||
           refuse(why, "--x %s: %s is drawn against %s", x, kind, out->kind->x);
}

/* A user's files have no order by size to speak of, so bars name them. */
static void prefer_inputs(selection *s, const figure_kind *kind)
{
    bool all_are_files = kind->has_groups && !option_value(s->asked->given, "x");
    FOR_EACH_ROW (row, s->data->rows) {
        all_are_files &= *row_text(row, "input") != '\0';
    }
    s->x = all_are_files ? "input" : s->x;
}

/* A case key that the user lets take several values gets a curve for each. */
static void find_splits(selection *s, const figure_kind *kind)
{
    for (size_t i = 0; i < s->filters.count; i++) {
        const filter *f = &s->filters.items[i];
        const bool is_otherwise_shown =
            !strcmp(f->column, s->x) || !strcmp(f->column, "seed") || kind_mixes(kind, f->column);
        if (filter_is_open(f) && !is_otherwise_shown &&
            strings_has(&s->data->case_keys, f->column)) {
            strings_include(&s->chosen.splits, f->column);
        }
    }
}

/* Without --over, it takes each row's baseline and best peer. */
static bool finds_rivals(const selection *s, const figure_kind *kind)
{
    return kind == &KINDS[KIND_SPEEDUP] && !s->chosen.has_rival;
}

/* NULL if some row has all the columns that the kind needs, and else one that the last lacks. */
static const char *find_lacking(const figure_kind *kind, row_list rows)
{
    const char *column = NULL;
    FOR_EACH_ROW (row, rows) {
        column = kind->shows_trials && !row->parameters ? "params" : lacking_column(kind, row);
        if (!column) {
            break;
        }
    }
    return column;
}

/* What the rows lack for this kind, beyond a value of its quantity. */
static bool require_columns(selection *s, const figure_kind *kind, failure *why)
{
    const char *needed = find_lacking(kind, s->data->rows);
    if (needed) {
        return lack_rows(s, why, "a figure of %s needs the column %s, which is empty in these rows",
                         kind->name, needed);
    }
    return !kind->y || finds_rivals(s, kind) || require_values(s, why);
}

/* Nothing in a figure for a paper says what was left out of it, so the terminal does. */
static void tell_omissions(const selection *s, const figure_kind *kind, const figure *f,
                           size_t drawn)
{
    size_t measured = 0;
    size_t failed = 0;
    FOR_EACH_ROW (row, s->data->rows) {
        const bool has_point = is_measured(kind, &s->chosen, s->data, s->x, row);
        measured += has_point;
        failed += !has_point && stored_failed(row->stored);
    }
    if (measured > drawn) {
        fprintf(stderr,
                "assay: %s shows %s, and leaves out %zu %s with other settings (choose with "
                "COLUMN=VALUES)\n",
                s->asked->output, f->captions.items[0], measured - drawn,
                measured - drawn == 1 ? "row" : "rows");
    }
    if (failed > 0) {
        fprintf(stderr, "assay: %s leaves out %zu %s that failed\n", s->asked->output, failed,
                failed == 1 ? "row" : "rows");
    }
}

static bool require_series(selection *s, const figure_kind *kind, const figure *f, row_list drawn,
                           failure *why)
{
    if (!figure_has_data(f)) {
        return lack_rows(s, why, "there is nothing to draw%s",
                         finds_rivals(s, kind)
                             ? ": no row has a baseline or a peer, so give --over VARIANT"
                             : "");
    }
    for (size_t i = 0; !s->asked->skips_missing && i < s->filters.count; i++) {
        const filter *own = &s->filters.items[i];
        const char *unmet = filter_unmet(&s->filters, own, drawn);
        if (unmet) {
            return lack_rows(s, why, "%s=%s has no point in the figure of %s against %s",
                             own->column, unmet, f->captions.items[0], s->x);
        }
    }
    return true;
}

static bool draw(selection *s, const plot_request *plot, failure *why)
{
    prefer_inputs(s, plot->kind);
    find_splits(s, plot->kind);
    CLEANUP(slices_free)
    slice_set slices = main_slice(plot->kind, &s->chosen, s->data, s->data->rows, s->x);
    if (slices.count == 0) {
        return lack_rows(s, why, "none of these rows has both a result and a value of %s", s->x);
    }
    CLEANUP(figure_free) figure f = figure_of(plot->kind, &s->chosen, &slices, slices.items);
    if (!require_series(s, plot->kind, &f, slices.items->rows, why)) {
        return false;
    }
    tell_omissions(s, plot->kind, &f, slices.items->rows.count);
    const char *output = s->asked->output;
    const char *name = strrchr(output, '/') ? strrchr(output, '/') + 1 : output;
    f.name = format_text("%.*s", (int)(strrchr(name, '.') - name), name);
    AUTO_FREE char *folder = path_folder(output);
    return gnuplot_draw(&f, folder, plot->format, plot->keeps_script, why);
}

bool plot_write(const request *asked, failure *why)
{
    plot_request plot = {0};
    if (!read_plot_request(&plot, asked, why)) {
        return false;
    }
    const figure_kind *kind = plot.kind;
    const selection_rules rules = {kind->y, kind->takes_any_y, kind->x,
                                   .keeps_trials = kind->shows_trials};
    selection s;
    const bool fine = selection_open(&s, asked, rules, why) && require_columns(&s, kind, why) &&
                      draw(&s, &plot, why);
    return selection_close(&s, fine, why);
}
