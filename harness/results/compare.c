#include "results/compare.h"

#include "results/doubt.h"
#include "results/ratio.h"
#include "support/memory.h"
#include "support/names.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

static bool has_times(const change *pair)
{
    return pair->before && pair->after && pair->before->samples_claimed &&
           pair->after->samples_claimed;
}

/* Two rows with times are unclear until they are judged. */
static change_kind kind_of(const change *pair)
{
    const stored_row *before = pair->before;
    const stored_row *after = pair->after;
    if (after && stored_failed(after)) {
        return before && stored_failed(before) ? CHANGE_STILL_FAILS : CHANGE_NEW_FAILURE;
    }
    if (!before || !after) {
        return before ? CHANGE_ONLY_OLD : CHANGE_ONLY_NEW;
    }
    if (after->status == ROW_SKIP) {
        return before->status == ROW_SKIP ? CHANGE_UNTIMED : CHANGE_NOW_SKIPPED;
    }
    if (stored_failed(before)) {
        return CHANGE_FIXED;
    }
    return has_times(pair) ? CHANGE_UNCLEAR : CHANGE_UNTIMED;
}

static comparison pair_rows(stored_row **before, stored_row **after)
{
    comparison all = {.changes = allocate(1, sizeof(change))};
    while (*before || *after) {
        const int order = !*before ? 1 : !*after ? -1 : strverscmp((*before)->name, (*after)->name);
        all.changes = grow(all.changes, all.count, sizeof *all.changes);
        change *pair = &all.changes[all.count++];
        *pair = (change){order <= 0 ? *before++ : NULL, .after = order >= 0 ? *after++ : NULL};
        pair->kind = kind_of(pair);
    }
    return all;
}

/* A time that is doubtful only for its speed can still be compared. */
static bool is_disturbed(const stored_row *row)
{
    return stored_is_doubtful(row) &&
           is_mostly_disturbed(stored_number(row, "disturbed"), stored_number(row, "samples"));
}

static bool is_on_fresh_inputs(const stored_row *row)
{
    return strstr(stored_text(row, "note"), DOUBT_FRESH_INPUTS);
}

static bool took_turns(const change *pair)
{
    return strcmp(stored_text(pair->before, "run_id"), stored_text(pair->after, "run_id")) == 0;
}

/* From the lower quartile of the other run's pace to the upper one of this run's; 0 if unknown. */
static double drift_of(const json_t *run, const json_t *other)
{
    const double drift =
        log(json_number_value(json_array_get(json_object_get(run, "pace_s"), 1)) /
            json_number_value(json_array_get(json_object_get(other, "pace_s"), 0)));
    const bool same_cpu = json_equal(json_object_get(run, "cpu"), json_object_get(other, "cpu"));
    return same_cpu && isfinite(drift) ? fmax(drift, 0) : 0;
}

static void set_drifts(change *pair, const json_t *old_runs, const json_t *new_runs)
{
    const json_t *before = runs_find(old_runs, stored_text(pair->before, "run_id"));
    const json_t *after = runs_find(new_runs, stored_text(pair->after, "run_id"));
    if (stored_on_cpu(pair->before) && stored_on_cpu(pair->after) && !took_turns(pair)) {
        pair->new_drift = drift_of(after, before);
        pair->old_drift = drift_of(before, after);
    }
}

/* Among many rows, some 95% intervals will miss. So a change must also stand clear of no change in
 * a wider interval, whose risk is shared out among the rows. Both reach as far as the machine's
 * drift may have moved the row past the threshold. */
static void judge(change *pair, ratio_estimate found, double scatter, double rows, double threshold)
{
    const double margin = ratio_margin(found, scatter, INTERVAL_RISK);
    const double wide_margin = ratio_margin(found, scatter, INTERVAL_RISK / rows);
    const double least = found.log_ratio - fmax(pair->new_drift - log1p(threshold), 0);
    const double most = found.log_ratio + fmax(pair->old_drift - log1p(threshold), 0);
    pair->ratio = exp(found.log_ratio);
    pair->low = exp(least - margin);
    pair->high = exp(most + margin);
    pair->doubtful = stored_is_doubtful(pair->before) || stored_is_doubtful(pair->after);
    if (is_disturbed(pair->before) || is_disturbed(pair->after) ||
        is_on_fresh_inputs(pair->before) != is_on_fresh_inputs(pair->after)) {
        return;
    }
    const double clearance = fmax(least, -most);
    if (fmax(most, -least) + margin <= log1p(threshold)) {
        pair->kind = CHANGE_SAME;
    } else if (clearance - margin > log1p(threshold) && clearance > wide_margin) {
        pair->kind = found.log_ratio > 0 ? CHANGE_SLOWER : CHANGE_FASTER;
    }
}

/* Each device has a scatter of its own. */
static void judge_device(comparison all, bool on_cpu, double rows, double threshold)
{
    AUTO_FREE change **pairs = allocate(all.count, sizeof(change *));
    AUTO_FREE ratio_estimate *estimates = allocate(all.count, sizeof *estimates);
    size_t count = 0;
    for (change *pair = all.changes; pair < all.changes + all.count; pair++) {
        if (has_times(pair) && stored_on_cpu(pair->after) == on_cpu) {
            pairs[count] = pair;
            estimates[count++] = (took_turns(pair) ? ratio_of_turns : ratio_of)(
                stored_samples(pair->before), stored_samples(pair->after));
        }
    }
    const double scatter = ratio_scatter(estimates, count);
    for (size_t i = 0; i < count; i++) {
        judge(pairs[i], estimates[i], scatter, rows, threshold);
    }
}

/* Adds the counts of threads at which the variant ran. */
static bool keep_variant(stored_folder *folder, const char *variant, string_list *threads,
                         string_list *params, failure *why)
{
    CLEANUP(strings_free) string_list seen = {0};
    name_list valid = {0};
    for (stored_problem *p = folder->problems; p < folder->problems + folder->problem_count; p++) {
        size_t kept = 0;
        for (stored_row *row = p->rows; row < p->rows + p->row_count; row++) {
            const char *name = stored_text(row, "variant");
            if (strings_include(&seen, name)) {
                name_list_add(&valid, name);
            }
            if (strcasecmp(name, variant) == 0 && !stored_is_trial(row)) {
                strings_include(params, row->tuning ? "" : stored_text(row, "params"));
                strings_include(threads, stored_text(row, "threads"));
                p->rows[kept++] = *row;
            } else {
                stored_free_row(row);
            }
        }
        p->row_count = kept;
    }
    return threads->count > 0 || fail_unknown(why, "variant", variant, &valid);
}

static void rename_rows(stored_folder *folder, const string_list *omitted_keys)
{
    for (stored_problem *p = folder->problems; p < folder->problems + folder->problem_count; p++) {
        for (stored_row *row = p->rows; row < p->rows + p->row_count; row++) {
            free(row->name);
            row->name = schema_row_name(p->name, &p->axes, row->csv, row->index, omitted_keys);
        }
    }
}

bool compare_choose_variants(stored_folder sides[2], char *const variants[2], failure *why)
{
    CLEANUP(strings_free) string_list omitted = {0};
    bool one_count = true;
    bool one_configuration = true;
    for (int i = 0; i < 2; i++) {
        CLEANUP(strings_free) string_list threads = {0};
        CLEANUP(strings_free) string_list params = {0};
        if (!keep_variant(&sides[i], variants[i], &threads, &params, why)) {
            return fail_at(why, "%s", sides[i].path);
        }
        one_count &= threads.count == 1;
        one_configuration &= params.count == 1;
    }
    strings_add(&omitted, "variant");
    if (one_count) {
        strings_add(&omitted, "threads");
    }
    if (one_configuration) {
        strings_add(&omitted, "params");
    }
    rename_rows(&sides[0], &omitted);
    rename_rows(&sides[1], &omitted);
    return true;
}

/* Two tunings need not make the same trials, and most have too few samples to be judged. */
static stored_row **rows_to_compare(const stored_folder *folder)
{
    stored_row **rows = stored_rank(folder, 1);
    stored_row **kept = rows;
    for (stored_row **row = rows; *row; row++) {
        *kept = *row;
        kept += !(*row)->superseded && !stored_is_trial(*row);
    }
    *kept = NULL;
    return rows;
}

comparison compare_folders(const stored_folder *before, const stored_folder *after,
                           double threshold)
{
    AUTO_FREE stored_row **old_rows = rows_to_compare(before);
    AUTO_FREE stored_row **new_rows = rows_to_compare(after);
    const comparison all = pair_rows(old_rows, new_rows);
    double timed = 0;
    for (size_t i = 0; i < all.count; i++) {
        if (has_times(&all.changes[i])) {
            set_drifts(&all.changes[i], before->runs, after->runs);
            timed++;
        }
    }
    judge_device(all, true, timed, threshold);
    judge_device(all, false, timed, threshold);
    return all;
}
