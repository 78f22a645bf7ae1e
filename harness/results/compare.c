#include "results/compare.h"

#include "engine/ratio.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>

/* The chance that an interval misses. */
static const double RISK = 0.05;

typedef struct {
    const stored_row **rows;
    size_t count;
} row_list;

/* In order, and of a repeated row only the most telling. */
static row_list list_rows(const stored_folder *folder)
{
    row_list all = {0};
    for (size_t p = 0; p < folder->problem_count; p++) {
        for (size_t i = 0; i < folder->problems[p].row_count; i++) {
            all.rows = grow(all.rows, all.count, sizeof(stored_row *));
            all.rows[all.count++] = &folder->problems[p].rows[i];
        }
    }
    if (all.rows) {
        qsort(all.rows, all.count, sizeof(stored_row *), stored_order);
    }
    size_t kept = 0;
    for (size_t i = 0; i < all.count; i++) {
        if (i + 1 == all.count || strcmp(all.rows[i]->words, all.rows[i + 1]->words) != 0) {
            all.rows[kept++] = all.rows[i];
        }
    }
    return (row_list){all.rows, kept};
}

/* Two rows with times are unclear until they are judged. */
static change_kind kind_of(const stored_row *old, const stored_row *new)
{
    if (new &&stored_failed(new)) {
        return old && stored_failed(old) ? CHANGE_STILL_FAILS : CHANGE_NEW_FAILURE;
    }
    if (!old || !new) {
        return old ? CHANGE_ONLY_OLD : CHANGE_ONLY_NEW;
    }
    if (new->status == ROW_SKIP) {
        return old->status == ROW_SKIP ? CHANGE_UNTIMED : CHANGE_NOW_SKIPPED;
    }
    if (stored_failed(old)) {
        return CHANGE_FIXED;
    }
    return old->samples_claimed && new->samples_claimed ? CHANGE_UNCLEAR : CHANGE_UNTIMED;
}

static comparison pair_rows(row_list old, row_list new)
{
    comparison all = {.changes = allocate(old.count + new.count, sizeof *all.changes)};
    for (size_t i = 0, j = 0; i < old.count || j < new.count;) {
        const int order = i == old.count   ? 1
                          : j == new.count ? -1
                                           : strverscmp(old.rows[i]->words, new.rows[j]->words);
        change *pair = &all.changes[all.count++];
        pair->old = order <= 0 ? old.rows[i++] : NULL;
        pair->new = order >= 0 ? new.rows[j++] : NULL;
        pair->kind = kind_of(pair->old, pair->new);
    }
    free(old.rows);
    free(new.rows);
    return all;
}

/* Among many rows, some 95% intervals will miss. So a change must also stand clear of no change in
 * a wider interval, whose risk is shared out among the rows. */
static void judge(change *pair, ratio_estimate found, double scatter, double rows, double threshold)
{
    const double margin = ratio_margin(found, scatter, RISK);
    const double size = fabs(found.log_ratio);
    pair->ratio = exp(found.log_ratio);
    pair->low = exp(found.log_ratio - margin);
    pair->high = exp(found.log_ratio + margin);
    if (size + margin <= log1p(threshold)) {
        pair->kind = CHANGE_SAME;
    } else if (size - margin > log1p(threshold) &&
               size > ratio_margin(found, scatter, RISK / rows)) {
        pair->kind = found.log_ratio > 0 ? CHANGE_SLOWER : CHANGE_FASTER;
    }
}

/* Each device has a scatter of its own. */
static void judge_device(comparison all, bool on_cpu, double rows, double threshold)
{
    change **pairs = allocate(all.count, sizeof(change *));
    ratio_estimate *estimates = allocate(all.count, sizeof *estimates);
    size_t count = 0;
    for (change *pair = all.changes; pair < all.changes + all.count; pair++) {
        if (pair->kind == CHANGE_UNCLEAR && pair->new->on_cpu == on_cpu) {
            pairs[count] = pair;
            estimates[count++] = ratio_of(pair->old->seconds, pair->old->sample_count,
                                          pair->new->seconds, pair->new->sample_count);
        }
    }
    const double scatter = ratio_scatter(estimates, count);
    for (size_t i = 0; i < count; i++) {
        judge(pairs[i], estimates[i], scatter, rows, threshold);
    }
    free(estimates);
    free(pairs);
}

comparison compare_folders(const stored_folder *old, const stored_folder *new, double threshold)
{
    const comparison all = pair_rows(list_rows(old), list_rows(new));
    double timed = 0;
    for (size_t i = 0; i < all.count; i++) {
        timed += all.changes[i].kind == CHANGE_UNCLEAR;
    }
    judge_device(all, true, timed, threshold);
    judge_device(all, false, timed, threshold);
    return all;
}
