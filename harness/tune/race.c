#include "tune/race.h"

#include "engine/rounds.h"
#include "results/ratio.h"
#include "support/memory.h"
#include "support/utf8.h"
#include "tune/search.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Added to the case's seed for the trials, so that the winner is timed on inputs that are new. */
enum { TRIAL_SEED_OFFSET = 1000000 };

typedef struct {
    size_t most;   /* of the fastest trials */
    double within; /* times the leader's time */
    int samples;   /* 0 for as in a sweep */
} stage;

static const stage FIRST_LOOK = {MAX_HEAT, INFINITY, 2};
static const stage LEADER = {1, 1, 0};
static const stage SEMIFINAL = {24, 1.3, 7};
static const stage FINAL = {6, 1.1, 0};

/* Without --timeout, a call that takes this long is taken to hang, once some trial has passed. */
static const double LEAST_TIMEOUT = 10;
static const double TIMEOUT_LEADERS = 100;

/* Times are tied unless they differ by more than this share, and with this risk of error. */
static const double TIE_SHARE = 0.01;
static const double TIE_RISK = 0.05;

static const double LEAST_SECONDS = 1e-9;

typedef struct {
    int trials[MAX_HEAT];
    size_t count;
} heat;

race race_begin(worker *w, edge_judge *judge, const planned_case *planned, const planned_row *row)
{
    const size_t budget = (size_t)fmin((double)space_size(row->space), w->plan->trials);
    race r = {w,
              judge,
              row,
              budget,
              {planned->test_case, planned->limits, .rows = allocate(budget, sizeof *row)},
              allocate(budget, sizeof *r.results),
              allocate(budget, sizeof *r.seconds)};
    r.trials.test_case.seed = (planned->test_case.seed + TRIAL_SEED_OFFSET) & INT64_MAX;
    return r;
}

void race_free(race *r)
{
    free(r->trials.rows);
    free(r->results);
    free(r->seconds);
}

/* ---- Heats ---- */

/* The fastest comes first. */
static heat contenders(const race *r, stage which)
{
    heat h = {0};
    AUTO_FREE bool *taken = allocate(r->trials.row_count, sizeof *taken);
    while (h.count < which.most) {
        int next = NO_TRIAL;
        for (int i = 0; i < (int)r->trials.row_count; i++) {
            const double to_beat = next == NO_TRIAL ? INFINITY : r->seconds[next];
            next = !taken[i] && r->seconds[i] < to_beat ? i : next;
        }
        if (next == NO_TRIAL ||
            (h.count > 0 && r->seconds[next] > which.within * r->seconds[*h.trials])) {
            break;
        }
        taken[next] = true;
        h.trials[h.count++] = next;
    }
    return h;
}

/* `rows` is room for the case's. */
static planned_case case_of(const race *r, const heat *h, planned_row *rows)
{
    planned_case planned = {r->trials.test_case, r->trials.limits, rows, h->count};
    for (size_t i = 0; i < h->count; i++) {
        rows[i] = r->trials.rows[h->trials[i]];
    }
    const heat leader = contenders(r, LEADER);
    if (planned.limits.timeout == 0 && leader.count > 0) {
        planned.limits.timeout = LEAST_TIMEOUT + TIMEOUT_LEADERS * r->seconds[*leader.trials];
    }
    return planned;
}

/* An outcome for each row, for the caller to free; NULL after a failure. */
static outcome *time_heat(const race *r, const heat *h, stage which, failure *why)
{
    planned_row rows[MAX_HEAT];
    planned_case planned = case_of(r, h, rows);
    if (which.samples) {
        planned.limits.samples = which.samples;
        planned.limits.rounds = 1;
    }
    const plan work = {.timed = true, .cases = &planned, .count = 1};
    if (!plan_compile(&work, why)) {
        return NULL;
    }
    const plan *before = worker_assign(r->worker, &work);
    outcome *results =
        which.samples ? allocate(h->count, sizeof *results) : rounds_run_case(r->worker, 0, why);
    if (which.samples && !worker_run(r->worker, 0, results, why)) {
        free(results);
        results = NULL;
    }
    worker_assign(r->worker, before);
    return results;
}

/* Noise only adds time, so of very few samples the least says most. */
static double seconds_of(const outcome *result, stage which)
{
    if (result->status != ROW_PASS) {
        return INFINITY;
    }
    const summary_statistics s = summarise(result->seconds, result->sample_count);
    return fmax(which.samples == FIRST_LOOK.samples ? s.least : s.median, LEAST_SECONDS);
}

/* The heat's first row is the leader, if there is one yet. If the heat ran slower than that one's
 * time, all are scaled to match it. */
static bool run_heat(race *r, const heat *h, stage which, failure *why)
{
    AUTO_FREE outcome *results = time_heat(r, h, which, why);
    if (!results) {
        return false;
    }
    const double now = seconds_of(results, which);
    const double scale = isfinite(now) ? fmin(1, r->seconds[*h->trials] / now) : 1;
    for (size_t i = 0; i < h->count; i++) {
        const int trial = h->trials[i];
        outcome_copy(&r->results[trial], &results[i]);
        r->seconds[trial] = scale * seconds_of(&results[i], which);
        edges_note(r->judge, &r->trials.test_case, &r->trials.rows[trial], &results[i]);
    }
    return true;
}

/* Takes out those that fail elsewhere, and says in `all_fit` whether none did. */
static bool check_heat(race *r, const heat *h, bool *all_fit, failure *why)
{
    planned_row rows[MAX_HEAT];
    planned_case planned = case_of(r, h, rows);
    const bool fine = edges_run(r->judge, r->worker, &planned, why);
    *all_fit = true;
    for (size_t i = 0; i < h->count; i++) {
        if (edges_disqualify(r->judge, &rows[i], &r->results[h->trials[i]])) {
            r->seconds[h->trials[i]] = INFINITY;
            *all_fit = false;
        }
    }
    return fine;
}

/* ---- The first look ---- */

static planned_row trial_row(const race *r, int64_t configuration)
{
    planned_row row = *r->wanted;
    row.configuration = configuration;
    row.tuning = TUNING_TRIAL;
    return row;
}

static bool allows(const void *context, int64_t configuration)
{
    const race *r = context;
    const planned_row row = trial_row(r, configuration);
    return !row_declined(&r->trials.test_case, &row);
}

/* A leader that is fast because it is wrong would draw the search to its like. */
static bool check_leader(race *r, failure *why)
{
    bool fine = true;
    for (bool fit = false; fine && !fit;) {
        const heat leader = contenders(r, LEADER);
        fine = check_heat(r, &leader, &fit, why);
    }
    return fine;
}

bool race_screen(race *r, uint64_t seed, failure *why)
{
    CLEANUP(search_free) search s = {r->wanted->space, seed, r->budget, allows, .context = r};
    int64_t next[MAX_HEAT];
    for (size_t count = 0; (count = search_next(&s, next, FIRST_LOOK.most - 1, r->seconds));) {
        heat h = contenders(r, LEADER);
        for (size_t i = 0; i < count; i++) {
            const size_t trial = r->trials.row_count++;
            r->trials.rows[trial] = trial_row(r, next[i]);
            r->seconds[trial] = INFINITY;
            h.trials[h.count++] = (int)trial;
        }
        if (!run_heat(r, &h, FIRST_LOOK, why) ||
            (!search_is_exhaustive(&s) && !check_leader(r, why))) {
            return false;
        }
    }
    return true;
}

/* ---- The decision ---- */

static sample_series samples_of(const outcome *result)
{
    return (sample_series){result->seconds, result->marks, result->sample_count};
}

static bool is_tied(const outcome *best, const outcome *other)
{
    const ratio_estimate ratio = ratio_of_turns(samples_of(best), samples_of(other));
    return ratio.log_ratio <= TIE_SHARE || !(ratio.log_ratio > ratio_margin(ratio, 0, TIE_RISK));
}

/* Returns the best of the final, or NO_TRIAL if they all failed. */
static int mark_final(race *r, const heat *final)
{
    int best = NO_TRIAL;
    for (const int *t = final->trials; t < final->trials + final->count; t++) {
        best = r->seconds[*t] < (best == NO_TRIAL ? INFINITY : r->seconds[best]) ? *t : best;
    }
    for (const int *t = final->trials; t < final->trials + final->count; t++) {
        if (isfinite(r->seconds[*t]) && is_tied(&r->results[best], &r->results[*t])) {
            r->trials.rows[*t].tuning = *t == best ? TUNING_BEST : TUNING_TIE;
        }
    }
    return best;
}

bool race_decide(race *r, int *best, failure *why)
{
    for (size_t i = 0; i < r->trials.row_count; i++) {
        r->trials.rows[i].tuning = TUNING_TRIAL;
    }
    for (*best = NO_TRIAL; *best == NO_TRIAL;) {
        const heat semifinal = contenders(r, SEMIFINAL);
        if (semifinal.count == 0) {
            return true;
        }
        if (semifinal.count > 1 && !run_heat(r, &semifinal, SEMIFINAL, why)) {
            return false;
        }
        const heat final = contenders(r, FINAL);
        bool all_fit = false;
        if (!check_heat(r, &final, &all_fit, why) ||
            (all_fit && final.count > 0 && !run_heat(r, &final, FINAL, why))) {
            return false;
        }
        *best = all_fit ? mark_final(r, &final) : NO_TRIAL;
    }
    return true;
}

void race_disqualify(race *r, int trial, const problem_case *test_case, const outcome *failed)
{
    edges_note(r->judge, test_case, &r->trials.rows[trial], failed);
    outcome *result = &r->results[trial];
    outcome_copy(result, failed);
    snprintf(result->verdict.note, sizeof result->verdict.note, "with seed=%" PRIu64 ": %.220s",
             test_case->seed, failed->verdict.note);
    utf8_make_valid(result->verdict.note);
    r->seconds[trial] = INFINITY;
}
