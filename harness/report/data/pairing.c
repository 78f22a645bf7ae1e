#include "report/data/pairing.h"

#include "support/memory.h"

#include <math.h>

/* Lower is better. */
static double thread_rank(const data_row *row, const data_row *rival, thread_rule rule)
{
    return rule == SAME_THREADS ? strcmp(row->threads, rival->threads) != 0
                                : row_thread_count(rival);
}

/* A rival with no time is better than none, since its status says why there is no ratio. */
static bool suits_better(const data_row *row, const data_row *a, const data_row *b,
                         thread_rule rule)
{
    const double worse = thread_rank(row, a, rule) - thread_rank(row, b, rule);
    return worse != 0 ? worse < 0 : fmin(a->median_s, INFINITY) < fmin(b->median_s, INFINITY);
}

static const data_row *best_rival(const data_row *row, row_list candidates, thread_rule rule)
{
    const data_row *best = NULL;
    FOR_EACH_ROW (rival, candidates) {
        best = !best || suits_better(row, rival, best, rule) ? rival : best;
    }
    return best;
}

static void pair_all(dataset *data, row_list rows, row_list candidates, thread_rule rule)
{
    FOR_EACH_ROW (row, rows) {
        dataset_edit(data, row)->rivals[RIVAL_CHOSEN] = best_rival(row, candidates, rule);
    }
}

static string_list case_keys_with(const dataset *data, const char *key, const char *other)
{
    string_list keys = {0};
    strings_include_all(&keys, &data->case_keys);
    strings_add(&keys, key);
    strings_add(&keys, other);
    return keys;
}

void pair_with_own_fewest(dataset *data)
{
    CLEANUP(strings_free) string_list keys = case_keys_with(data, "variant", CONFIGURATION);
    CLEANUP(groups_free) row_list *curves = rows_group(data->rows, true, keys.items);
    FOR_EACH_GROUP (curve, curves) {
        CLEANUP(rows_free) row_list timed = {0};
        FOR_EACH_ROW (row, *curve) {
            if (row->median_s > 0 && *row->threads) {
                rows_add(&timed, row);
            }
        }
        pair_all(data, *curve, timed, FEWEST_THREADS);
    }
}

/* Each row meets its own variant in that folder, and if it can its own configuration. */
static void pair_with_folder(dataset *data, const char *label, thread_rule rule)
{
    static char *const keys[] = {"variant", "params"};
    for (size_t i = 0; i < 2; i++) {
        CLEANUP(strings_free) string_list alike = case_keys_with(data, keys[0], keys[i]);
        CLEANUP(groups_free) row_list *groups = rows_group(data->rows, false, alike.items);
        FOR_EACH_GROUP (group, groups) {
            CLEANUP(rows_free) row_list candidates = {0};
            FOR_EACH_ROW (row, *group) {
                if (strcmp(row->folder->label, label) == 0) {
                    rows_add(&candidates, row);
                }
            }
            if (candidates.count > 0 && (i == 1 || row_is_winner(group->items[0]))) {
                pair_all(data, *group, candidates, rule);
            }
        }
    }
}

static void pair_with_variant(dataset *data, const filter_list *rivals, const filter_list *selected,
                              thread_rule rule)
{
    CLEANUP(groups_free) row_list *cases = rows_group(data->rows, true, data->case_keys.items);
    FOR_EACH_GROUP (same_case, cases) {
        CLEANUP(rows_free) row_list all = filters_select(rivals, *same_case);
        CLEANUP(rows_free) row_list preferred = {0};
        FOR_EACH_ROW (row, all) {
            if (filters_pass(selected, row, "variant")) {
                rows_add(&preferred, row);
            }
        }
        pair_all(data, *same_case, preferred.count ? preferred : all, rule);
    }
}

bool pair_with(dataset *data, const char *over, const filter_list *selected, thread_rule rule,
               failure *why)
{
    const bool is_variant = strings_has(&data->variants, over);
    FOR_EACH_ROW (row, data->rows) {
        if (!is_variant && *over && strcmp(row->folder->label, over) == 0) {
            pair_with_folder(data, over, rule);
            return true;
        }
    }
    CLEANUP(filters_free) filter_list rivals = {.data = data};
    AUTO_FREE char *copy = format_text("%s", over);
    char *rest = copy;
    bool fine = filters_add(&rivals, "variant", strsep(&rest, is_variant ? "" : " "), why);
    while (fine && rest) {
        const char *word = strsep(&rest, " ");
        fine = !*word || filters_add_setting(&rivals, word, why);
    }
    if (fine) {
        pair_with_variant(data, &rivals, selected, rule);
    }
    return fine || fail_at(why, "--over");
}
