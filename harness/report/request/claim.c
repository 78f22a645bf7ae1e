/* `assay claim`: whether the intervals support what a paper says of some rows. */
#include "formats/output_file.h"
#include "report/request/selection.h"
#include "support/memory.h"
#include "support/numbers.h"
#include "support/paths.h"

#include <stdlib.h>
#include <unistd.h>

/* With fewer, even the range of the samples is no 95% interval of their median. */
enum { FEWEST_SAMPLES = 6 };

typedef struct {
    const char *text; /* as the user wrote it */
    double value;
    bool is_least;
    bool is_of_mean;
} claim;

/* The verdicts so far. */
typedef struct {
    const selection *selected;
    claim claimed;
    unit in;
    size_t rows, unsupported;
    size_t missing; /* those of the unsupported that were not run, or whose rivals were not */
    estimate closest;
    char *closest_name;
} tally;

static bool read_claim(claim *out, const request *asked, failure *why)
{
    const char *least = option_value(asked->given, "at-least");
    const char *most = option_value(asked->given, "at-most");
    *out = (claim){least ? least : most, .is_least = least,
                   .is_of_mean = option_value(asked->given, "mean")};
    if (!least == !most) {
        return refuse(why, "a claim needs either --at-least or --at-most");
    }
    const char *dot = asked->output ? strrchr(asked->output, '.') : ".tex";
    if (!dot || strcmp(dot, ".tex") != 0) {
        return refuse(why, "-o %s: the name must end in .tex", asked->output);
    }
    return (parse_real(out->text, &out->value) && out->value > 0 && isfinite(out->value)) ||
           refuse(why, "--at-%s %s: give a number above 0", least ? "least" : "most", out->text);
}

/* ---- Judging ---- */

/* Why a row's time can support nothing, or NULL. `fewest` is of samples. */
static const char *flaw_of(const data_row *row, double fewest)
{
    return stored_failed(row->stored)        ? "did not pass"
           : !(row->median_s > 0)            ? "has no time"
           : stored_is_doubtful(row->stored) ? "has a doubtful time"
           : !*row_text(row, "ci_low_s") || stored_number(row->stored, "samples") < fewest
               ? "has too few samples for an interval"
               : NULL;
}

/* For the caller to free; NULL if the row has a value that can be judged. */
static char *find_obstacle(const tally *t, const data_row *row)
{
    const quantity *y = t->selected->chosen.y;
    const data_row *rival = y->is_ratio ? row->rivals[RIVAL_CHOSEN] : NULL;
    const bool has_samples =
        rival && rival->stored->sample_count > 0 && row->stored->sample_count > 0;
    const double fewest = has_samples ? 2 : FEWEST_SAMPLES;
    if (flaw_of(row, fewest)) {
        return format_text("it %s", flaw_of(row, fewest));
    }
    if (y->is_ratio && (!rival || flaw_of(rival, fewest))) {
        return rival ? format_text("%s %s", rival->variant, flaw_of(rival, fewest))
                     : format_text("its rival has no row on this case");
    }
    return measure_row((measure){y, RIVAL_CHOSEN}, row).value > 0
               ? NULL
               : format_text("it has no %s", y->needs);
}

static bool was_run(const data_row *row)
{
    return row && row->stored->status != ROW_SKIP;
}

static char *format_estimate(const tally *t, estimate e)
{
    return format_text("%.4g%s%s, from %.4g to %.4g", e.value / t->in.size, *t->in.text ? " " : "",
                       t->in.text, e.low / t->in.size, e.high / t->in.size);
}

/* By how much the interval's nearer end clears the bound. It is below 0 if it does not. */
static double clearance(const tally *t, estimate e)
{
    const double bound = t->claimed.value * t->in.size;
    return t->claimed.is_least ? e.low - bound : bound - e.high;
}

static void judge(tally *t, const char *name, estimate e)
{
    if (clearance(t, e) < 0) {
        AUTO_FREE char *found = format_estimate(t, e);
        fprintf(stderr, "%s: %s\n", name, found);
        t->unsupported++;
    }
    if (!t->closest_name || clearance(t, e) < clearance(t, t->closest)) {
        free(t->closest_name);
        t->closest_name = format_text("%s", name);
        t->closest = e;
    }
}

static void judge_curve(tally *t, const row_list *curves, row_list rows)
{
    const selection *s = t->selected;
    AUTO_FREE estimate *values = allocate(rows.count, sizeof *values);
    size_t count = 0;
    FOR_EACH_ROW (row, rows) {
        if (s->chosen.y->is_ratio && row->rivals[RIVAL_CHOSEN] == row) {
            continue;
        }
        t->rows++;
        AUTO_FREE char *name =
            format_text("%s:%zu: %s", row->stored->csv->path, row->stored->line, row->stored->name);
        AUTO_FREE char *obstacle = find_obstacle(t, row);
        if (obstacle) {
            fprintf(stderr, "%s: %s\n", name, obstacle);
            t->unsupported++;
            t->missing +=
                !was_run(row) || (s->chosen.y->is_ratio && !was_run(row->rivals[RIVAL_CHOSEN]) &&
                                  !stored_failed(row->stored));
        } else if (t->claimed.is_of_mean) {
            values[count++] = measure_row((measure){s->chosen.y, RIVAL_CHOSEN}, row);
        } else {
            judge(t, name, measure_row((measure){s->chosen.y, RIVAL_CHOSEN}, row));
        }
    }
    if (count > 0) {
        AUTO_FREE char *label =
            curve_label(&s->chosen, &s->data->variant_keys, curves, rows.items[0]);
        AUTO_FREE char *name = format_text("the mean of %s over %zu rows", label, count);
        judge(t, name, geometric_mean(values, count));
    }
}

/* "the speed-up over lapack is at least 3" */
static char *describe_claim(const tally *t)
{
    const selection *s = t->selected;
    AUTO_FREE char *what =
        quantity_label(&s->chosen, s->data, s->chosen.y, s->data->rows, (unit){0});
    return format_text("the %s%s is at %s %s%s%s", t->claimed.is_of_mean ? "mean " : "", what,
                       t->claimed.is_least ? "least" : "most", t->claimed.text,
                       *t->in.text ? " " : "", t->in.text);
}

/* Each variant must have run on every value that is named, or the claim would be about less. */
static bool require_cases(selection *s, failure *why)
{
    CLEANUP(groups_free) row_list *variants = rows_by_variant(s->data->rows);
    FOR_EACH_GROUP (rows, variants) {
        for (size_t i = 0; i < s->filters.count; i++) {
            const filter *f = &s->filters.items[i];
            const char *unmet = strings_has(&s->data->case_keys, f->column)
                                    ? filter_unmet(&s->filters, f, *rows)
                                    : NULL;
            if (unmet) {
                return lack_rows(s, why, "%s%s has no row with %s=%s",
                                 rows->items[0]->folder->prefix, rows->items[0]->variant, f->column,
                                 unmet);
            }
        }
    }
    return true;
}

static bool try_claim(selection *s, claim claimed, failure *why)
{
    const char *base = quantity_unit(s->chosen.y, rows_fastest(s->data->rows));
    tally t = {s, claimed, .in = s->chosen.unit.size > 0 ? s->chosen.unit : unit_base(base)};
    CLEANUP(groups_free)
    row_list *curves = rows_group(s->data->rows, true, s->data->variant_keys.items);
    FOR_EACH_GROUP (rows, curves) {
        judge_curve(&t, curves, *rows);
    }
    AUTO_FREE char *closest_name = t.closest_name;
    AUTO_FREE char *statement = describe_claim(&t);
    if (t.unsupported > 0) {
        s->lacks_rows = t.missing == t.unsupported;
        return fail(why, EXIT_CHECK_FAILED, "the claim that %s is not supported by the %s above",
                    statement, t.unsupported == 1 ? "line" : "lines");
    }
    if (!closest_name) {
        return refuse(why, "the claim is about no row but its own rival's");
    }
    AUTO_FREE char *closest = format_estimate(&t, t.closest);
    printf("holds on %zu %s: %s\n  closest: %s: %s\n", t.rows, t.rows == 1 ? "row" : "rows",
           statement, closest_name, closest);
    return true;
}

/* ---- The bound, for the paper to quote ---- */

static bool write_bound(const char *path, const char *bound, failure *why)
{
    output_file file;
    return make_parent_folder(path, why) && output_file_open(&file, path, why) &&
           output_file_close(&file, fprintf(file.stream, "%s%%\n", bound) > 0, why);
}

/* An earlier run's bound must not outlive its support. Any other file is left alone. */
static void remove_bound(const char *path)
{
    FILE *file = fopen(path, "re");
    char text[64] = "";
    const bool is_short = file && fread(text, 1, sizeof text - 1, file) > 0 && feof(file);
    char *end = text;
    if (is_short && strtod(text, &end) > 0 && strcmp(end, "%\n") == 0) {
        unlink(path);
    }
    if (file) {
        fclose(file);
    }
}

bool claim_check(const request *asked, failure *why)
{
    claim claimed;
    if (!read_claim(&claimed, asked, why)) {
        return false;
    }
    if (!option_value(asked->given, "over") && !option_value(asked->given, "y") &&
        !option_value(asked->given, "unit")) {
        return refuse(why, "a claim needs --over VARIANT, or --y or --unit to name a quantity");
    }
    if (asked->output) {
        remove_bound(asked->output);
    }
    selection s;
    const selection_rules rules = {&QUANTITIES[QUANTITY_TIME], true, .needs_every_value = true};
    const bool fine = selection_open(&s, asked, rules, why) && require_cases(&s, why) &&
                      require_values(&s, why) && try_claim(&s, claimed, why) &&
                      (!asked->output || write_bound(asked->output, claimed.text, why));
    return selection_close(&s, fine, why);
}
