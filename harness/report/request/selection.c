#include "report/request/selection.h"

#include "report/data/configurations.h"
#include "report/data/pairing.h"
#include "report/request/preferences.h"
#include "support/memory.h"
#include "support/names.h"

static bool find_problem(selection *s, failure *why)
{
    name_list valid = {0};
    for (dataset *data = s->all.problems; data < s->all.problems + s->all.problem_count; data++) {
        if (data->rows.count > 0 && strcasecmp(data->problem, s->asked->problem) == 0) {
            s->data = data;
            return true;
        }
        if (data->rows.count > 0) {
            name_list_add(&valid, data->problem);
        }
    }
    return lack_rows(s, why, "the results have no problem '%s'; they have %s", s->asked->problem,
                     *valid.text ? valid.text : "no rows");
}

static bool read_filters(selection *s, failure *why)
{
    const char *variants = option_value(s->asked->given, "variants");
    s->filters.data = s->data;
    bool fine = !variants || filters_add(&s->filters, "variant", variants, why);
    for (size_t i = 0; fine && i < s->asked->settings.count; i++) {
        fine = filters_add_setting(&s->filters, s->asked->settings.items[i], why);
    }
    s->chosen.names_variants = filters_find(&s->filters, "variant");
    return fine;
}

static bool choose_x(selection *s, const char *usual, failure *why)
{
    const char *given = option_value(s->asked->given, "x");
    s->x = given ? given : usual ? usual : s->data->case_keys.items[0];
    const bool is_key = strings_has(&s->data->case_keys, s->x) || parameter_name(s->x) ||
                        !strcmp(s->x, "threads") || !strcmp(s->x, "variant") ||
                        !strcmp(s->x, "params");
    return (require_column(s->data, s->x, why) &&
            (is_key ||
             refuse(why, "%s is measured, not set; give an axis, threads or param.NAME", s->x))) ||
           fail_at(why, "--x");
}

/* ---- Rows that are not there ---- */

static bool refuse_unmet(selection *s, const filter *f, const char *value, row_list all,
                         failure *why)
{
    CLEANUP(rows_free) row_list others = {0};
    FOR_EACH_ROW (row, all) {
        if (filters_pass(&s->filters, row, f->column)) {
            rows_add(&others, row);
        }
    }
    CLEANUP(groups_free) row_list *groups = rows_by(others.count ? others : all, f->column);
    name_list found = {0};
    FOR_EACH_GROUP (group, groups) {
        const char *text = row_text(group->items[0], f->column);
        name_list_add(&found, *text ? text : "none");
    }
    return lack_rows(
        s, why, "no row of %s has %s=%s%s; they have %s", s->data->problem, f->column, value,
        others.count && others.count < all.count ? " with the other settings" : "", found.text);
}

static bool require_named(selection *s, row_list rows, row_list all, failure *why)
{
    for (const filter *f = s->filters.items; f && f < s->filters.items + s->filters.count; f++) {
        const char *unmet = filter_unmet(&s->filters, f, rows);
        if (unmet) {
            return refuse_unmet(s, f, unmet, all, why);
        }
    }
    return true;
}

/* A value that no row has at all is the likelier mistake, so it is looked for first. */
static bool keep_selected(selection *s, bool needs_every_value, failure *why)
{
    CLEANUP(rows_free) row_list all = s->data->rows;
    s->data->rows = filters_select(&s->filters, all);
    const bool is_lenient =
        s->asked->skips_missing && !needs_every_value && s->data->rows.count > 0;
    return is_lenient ||
           (require_named(s, all, all, why) && require_named(s, s->data->rows, all, why) &&
            (s->data->rows.count > 0 ||
             lack_rows(s, why, "the settings leave no row of %s", s->data->problem)));
}

static bool require_rivals(selection *s, const char *over, failure *why)
{
    FOR_EACH_ROW (row, s->data->rows) {
        if (row->rivals[RIVAL_CHOSEN]) {
            return true;
        }
    }
    return lack_rows(s, why,
                     "--over %s: it has no row on any of these cases in the same folder; "
                     "the variants are %s",
                     over, dataset_variant_names(s->data).text);
}

bool require_values(selection *s, failure *why)
{
    const quantity *y = s->chosen.y;
    if (y->is_ratio && !s->chosen.has_rival && strcmp(s->x, "threads") != 0) {
        return refuse(why, "the %s needs --over VARIANT", y->label);
    }
    FOR_EACH_ROW (row, s->data->rows) {
        if (measure_row((measure){y, RIVAL_CHOSEN}, row).value > 0) {
            return true;
        }
    }
    return rows_fastest(s->data->rows) && !y->is_ratio
               ? lack_rows(s, why, "the %s needs the column %s, which is empty in these rows",
                           y->label, y->needs)
               : lack_rows(s, why, "none of these rows has a time%s",
                           y->is_ratio ? " and a rival with one" : "");
}

/* ---- Selecting ---- */

/* Rivals are found before the rows are narrowed, since they need not be shown. */
static bool select_rows(selection *s, selection_rules rules, failure *why)
{
    if (rules.keeps_trials) {
        dataset_restore_trials(s->data);
    }
    const char *over = option_value(s->asked->given, "over");
    s->chosen.has_rival = over;
    const thread_rule rule = rules.x && !strcmp(rules.x, "threads") ? FEWEST_THREADS : SAME_THREADS;
    if ((over && !pair_with(s->data, over, &s->filters, rule, why)) ||
        !keep_selected(s, rules.needs_every_value, why) ||
        (over && !require_rivals(s, over, why))) {
        return false;
    }
    if (!rules.keeps_trials) {
        fold_configurations(s->data, s->x);
    }
    if (!over && strcmp(s->x, "threads") == 0) {
        pair_with_own_fewest(s->data);
    }
    return true;
}

bool selection_open(selection *out, const request *asked, selection_rules rules, failure *why)
{
    *out = (selection){asked, .chosen.audience = FOR_PAPER};
    if (!prefer_format(&out->chosen, asked, why) ||
        !report_data_load(&out->all, asked->folders.items, asked->folders.count, why) ||
        !find_problem(out, why) || !read_filters(out, why) || !choose_x(out, rules.x, why) ||
        !select_rows(out, rules, why)) {
        return false;
    }
    const data_row *timed = rows_fastest(out->data->rows);
    return prefer_names(&out->chosen, asked, out->data, why) &&
           (!rules.y ||
            (timed ? prefer_quantity(&out->chosen, asked, rules.y, rules.takes_any_y, timed, why)
                   : lack_rows(out, why, "none of these rows has a time")));
}

bool selection_close(selection *s, bool fine, const failure *why)
{
    const bool is_skipped = !fine && s->lacks_rows && s->asked->skips_missing;
    if (is_skipped) {
        fprintf(stderr, "assay: skipped %s: %s\n",
                s->asked->output ? s->asked->output : s->asked->problem, why->message);
    }
    strings_free(&s->chosen.splits);
    json_decref(s->chosen.labels);
    json_decref(s->chosen.styles);
    filters_free(&s->filters);
    report_data_free(&s->all);
    return fine || is_skipped;
}
