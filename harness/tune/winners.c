#include "tune/winners.h"

#include "support/memory.h"

#include <math.h>
#include <stdlib.h>

static bool has_text(const stored_row *row, const char *column, const char *text)
{
    return strcmp(stored_text(row, column), text) == 0;
}

static bool agree(const stored_row *a, const stored_row *b, const char *column)
{
    return has_text(a, column, stored_text(b, column));
}

/* For a row that has won, the variant without its suffix. The caller frees it. */
static char *variant_of(const stored_row *row)
{
    const char *name = stored_text(row, "variant");
    return format_text("%.*s", (int)(strlen(name) - strlen(tuning_suffix(row->tuning))), name);
}

static bool has_won(const stored_row *row)
{
    return row->tuning == TUNING_WINNER && row->status == ROW_PASS;
}

string_list winners_variants(const stored_problem *problem)
{
    string_list names = {0};
    for (const stored_row *row = problem->rows; row < problem->rows + problem->row_count; row++) {
        if (has_won(row)) {
            strings_take_once(&names, variant_of(row));
        }
    }
    return names;
}

/* A case's trials come before its other rows, so this goes back over those and then the trials. */
static void add_trials(winner *w, const winner_table *winners)
{
    bool among_trials = false;
    for (const stored_row *row = w->row; row-- > winners->problem->rows;) {
        if (among_trials && !stored_is_trial(row)) {
            break;
        }
        among_trials = stored_is_trial(row);
        if (!has_text(row, "variant", winners->variant) || !agree(row, w->row, "threads") ||
            !agree(row, w->row, "cache")) {
            continue;
        }
        w->untuned = among_trials || w->untuned ? w->untuned : row;
        w->tried += among_trials;
        w->failed += among_trials && stored_failed(row);
        if (row->tuning == TUNING_TIE) {
            strings_add(&w->ties, stored_text(row, "params"));
        }
    }
}

static void add_keys(winner_table *winners)
{
    CLEANUP(strings_free) string_list keys = {0};
    strings_include_all(&keys, &winners->problem->axes);
    schema_add_keys(&keys, KEY_INPUT);
    strings_add(&keys, "threads");
    schema_add_keys(&keys, KEY_CONDITION);
    for (size_t k = 0; k < keys.count; k++) {
        bool varies = k == 0;
        for (size_t i = 0; i < winners->count; i++) {
            varies |= !agree(winners->winners[i].row, winners->winners->row, keys.items[k]);
        }
        for (size_t i = 0; varies && i < winners->count; i++) {
            strings_add(&winners->winners[i].values,
                        stored_text(winners->winners[i].row, keys.items[k]));
        }
        if (varies) {
            strings_add(&winners->names, keys.items[k]);
        }
    }
    winners->key_count = winners->names.count;
}

static void add_params(winner_table *winners)
{
    for (winner *w = winners->winners; w < winners->winners + winners->count; w++) {
        AUTO_FREE char *params = format_text("%s", stored_text(w->row, "params"));
        for (char *rest = params; rest;) {
            char *value = strsep(&rest, " ");
            const char *name = strsep(&value, "=");
            strings_add(&w->values, value ? value : "");
            if (w == winners->winners) {
                strings_add(&winners->names, name);
            }
        }
        while (w->values.count < winners->names.count) {
            strings_add(&w->values, "");
        }
    }
}

winner_table winners_of(const stored_problem *problem, const char *variant)
{
    winner_table winners = {problem, .variant = format_text("%s", variant)};
    for (const stored_row *row = problem->rows; row < problem->rows + problem->row_count; row++) {
        AUTO_FREE char *name = variant_of(row);
        if (has_won(row) && strcmp(name, variant) == 0) {
            winners.winners = grow(winners.winners, winners.count, sizeof(winner));
            winners.winners[winners.count] = (winner){.row = row};
            add_trials(&winners.winners[winners.count++], &winners);
        }
    }
    add_keys(&winners);
    add_params(&winners);
    return winners;
}

void winners_free(winner_table *winners)
{
    for (size_t i = 0; i < winners->count; i++) {
        strings_free(&winners->winners[i].values);
        strings_free(&winners->winners[i].ties);
    }
    free(winners->winners);
    free(winners->variant);
    strings_free(&winners->names);
}

/* Over the default configuration; "" if that has no time. The caller frees it. */
static char *speedup_of(const winner *w)
{
    const double ratio =
        w->untuned && w->untuned->status == ROW_PASS
            ? stored_number(w->untuned, "median_s") / stored_number(w->row, "median_s")
            : NAN;
    return isfinite(ratio) ? format_text("%.2f", ratio) : allocate(1, 1);
}

static void print_values(FILE *file, const winner_table *winners, const string_list *values)
{
    for (size_t c = 0; c < winners->names.count; c++) {
        size_t width = strlen(winners->names.items[c]);
        for (size_t i = 0; i < winners->count; i++) {
            const size_t length = strlen(winners->winners[i].values.items[c]);
            width = length > width ? length : width;
        }
        fprintf(file, "  %*s", (int)width, values->items[c]);
    }
}

void winners_print(FILE *file, const winner_table *winners)
{
    fprintf(file, "\nThe best configurations of %s, for %s\n", winners->variant,
            winners->problem->name);
    print_values(file, winners, &winners->names);
    fprintf(file, "  %10s  %10s  %8s  tried  failed  ties\n", "ms",
            stored_text(winners->winners->row, "rate_unit"), "speed-up");
    for (const winner *w = winners->winners; w < winners->winners + winners->count; w++) {
        AUTO_FREE char *speedup = speedup_of(w);
        print_values(file, winners, &w->values);
        fprintf(file, "  %10.4f  %10.3g  %8s  %5zu  %6zu  %4zu\n",
                1e3 * stored_number(w->row, "median_s"), stored_number(w->row, "rate"), speedup,
                w->tried, w->failed, w->ties.count);
    }
}

void winners_write_csv(FILE *file, const winner_table *winners)
{
    static const char *const measures[] = {"median_s", "ci_low_s",  "ci_high_s",
                                           "rate",     "rate_unit", NULL};
    string_list header = {0};
    for (size_t c = 0; c < winners->names.count; c++) {
        strings_take(&header, format_text("%s%s", c < winners->key_count ? "" : "param.",
                                          winners->names.items[c]));
    }
    for (const char *const *name = measures; *name; name++) {
        strings_add(&header, *name);
    }
    strings_add_all(&header, &(string_list){(char *[]){"speedup", "tried", "failed", "ties"}, 4});
    table_put_line(file, header);
    for (const winner *w = winners->winners; w < winners->winners + winners->count; w++) {
        string_list cells = {0};
        string_list ties = {0};
        for (size_t c = 0; c < winners->names.count; c++) {
            strings_add(&cells, w->values.items[c]);
        }
        for (const char *const *name = measures; *name; name++) {
            strings_add(&cells, stored_text(w->row, *name));
        }
        strings_include_all(&ties, &w->ties);
        strings_take(&cells, speedup_of(w));
        strings_take(&cells, format_text("%zu", w->tried));
        strings_take(&cells, format_text("%zu", w->failed));
        strings_take(&cells, strings_join(&ties, "; "));
        table_put_line(file, cells);
    }
}

bool winners_check(const winner_table *winners, failure *why)
{
    const stored_problem *problem = winners->problem;
    for (const stored_row *row = problem->rows; row < problem->rows + problem->row_count; row++) {
        const bool is_wrong = row->status == ROW_FAIL && *stored_text(row, "check") &&
                              has_text(row, "variant", winners->variant);
        for (size_t i = 0; is_wrong && i < winners->count; i++) {
            if (agree(row, winners->winners[i].row, "params")) {
                return fail(why, EXIT_CHECK_FAILED,
                            "a winner is wrong on another case, so there is no header; add a case "
                            "like it to the problem's edge cases: %s",
                            row->name);
            }
        }
    }
    return true;
}
