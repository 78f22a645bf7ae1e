#include "tune/tuner.h"

#include "support/memory.h"
#include "support/utf8.h"
#include "tune/race.h"

#include <stdlib.h>
#include <strings.h>

static bool check_row(const plan *work, const planned_case *planned, const planned_row *row,
                      failure *why)
{
    AUTO_FREE char *name = format_text("%s%s", row->variant->name, tuning_suffix(row->tuning));
    for (size_t i = 0; i < planned->row_count; i++) {
        if (strcasecmp(planned->rows[i].variant->name, name) == 0) {
            return refuse(why, "%s will name the winners, so leave out the variant of that name",
                          name);
        }
    }
    FOR_EACH (assay_axis, axis, planned->test_case.problem->axes) {
        if (strcasecmp(axis->name, "params") == 0 || strcasecmp(axis->name, "tuning") == 0) {
            return refuse(why, "tune needs the column '%s', so rename that axis", axis->name);
        }
    }
    return work->trials <= MAX_TRIALS || space_size(row->space) <= MAX_TRIALS ||
           refuse(why,
                  "%s has %.3g configurations; give --trials N, or fewer values with param.NAME=",
                  row->variant->name, (double)space_size(row->space));
}

bool tuner_check_plan(const plan *work, failure *why)
{
    bool any = false;
    for (const planned_case *c = work->cases; c < work->cases + work->count; c++) {
        for (const planned_row *row = c->rows; row < c->rows + c->row_count; row++) {
            any |= row->space != NULL;
            if (row->space && !check_row(work, c, row, why)) {
                return false;
            }
        }
    }
    return any || refuse(why, "none of these variants has parameters to tune");
}

/* The race for one of a case's rows. */
typedef struct {
    size_t row;
    race race;
    int best;
    bool decided;
} entry;

typedef struct {
    worker *worker;
    const planned_case *planned;
    entry *entries;
    size_t count;
} tuned_case;

static bool run_races(tuned_case *c, edge_judge *judge, failure *why)
{
    const planned_case *planned = c->planned;
    const bool has_gpu = !*c->worker->shared->machine.no_gpu;
    for (size_t i = 0; i < planned->row_count; i++) {
        const planned_row *row = &planned->rows[i];
        if (row->space && !row->too_slow &&
            (has_gpu || variant_device(row->variant) == ASSAY_MEMORY_HOST)) {
            entry *added = &c->entries[c->count++];
            *added = (entry){i, .race = race_begin(c->worker, judge, planned, row)};
            if (!race_screen(&added->race, planned->test_case.seed, why)) {
                return false;
            }
        }
    }
    return true;
}

/* The failed trial of this configuration, or NULL. */
static const outcome *failure_of(const race *r, int64_t configuration)
{
    for (size_t i = 0; i < r->trials.row_count; i++) {
        if (r->trials.rows[i].configuration == configuration &&
            status_is_failure(r->results[i].status)) {
            return &r->results[i];
        }
    }
    return NULL;
}

static void explain_no_winner(outcome *result, const race *r)
{
    const outcome *example = r->results;
    for (size_t i = 0; i < r->trials.row_count && !status_is_failure(example->status); i++) {
        example = &r->results[i];
    }
    if (r->trials.row_count == 0) {
        outcome_end(result, ROW_SKIP, "it declines every configuration");
    } else {
        outcome_end(result, status_is_failure(example->status) ? ROW_FAIL : ROW_SKIP,
                    "no configuration passed; one of them: %s", example->verdict.note);
        result->lacks_means = example->lacks_means;
    }
    utf8_make_valid(result->verdict.note);
}

/* Ends the rows that the races have settled, which leaves the others pending. */
static void end_settled(const tuned_case *c, outcome *results)
{
    for (const entry *e = c->entries; e < c->entries + c->count; e++) {
        planned_row *winner = &c->planned->rows[e->row];
        winner->configuration = NO_CONFIGURATION;
        if (e->best == NO_TRIAL) {
            explain_no_winner(&results[e->row], &e->race);
        } else {
            winner->configuration = e->race.trials.rows[e->best].configuration;
        }
        for (size_t i = 0; i < c->planned->row_count; i++) {
            const planned_row *row = &c->planned->rows[i];
            if (!row->space && row->variant == winner->variant &&
                failure_of(&e->race, row->configuration)) {
                outcome_end(&results[i], ROW_SKIP, "this configuration failed as a trial");
            }
        }
    }
}

static bool time_pending(const tuned_case *c, outcome *results, failure *why)
{
    AUTO_FREE planned_row *rows = allocate(c->planned->row_count, sizeof *rows);
    planned_case pending = {c->planned->test_case, c->planned->limits, .rows = rows};
    for (size_t i = 0; i < c->planned->row_count; i++) {
        if (results[i].status == ROW_PENDING) {
            rows[pending.row_count++] = c->planned->rows[i];
        }
    }
    const plan work = {.timed = true, .cases = &pending, .count = 1};
    const plan *before = worker_assign(c->worker, &work);
    AUTO_FREE outcome *timed = rounds_run_case(c->worker, 0, why);
    worker_assign(c->worker, before);
    for (size_t i = 0, next = 0; timed && i < c->planned->row_count; i++) {
        if (results[i].status == ROW_PENDING) {
            outcome_copy(&results[i], &timed[next++]);
        }
    }
    return timed != NULL;
}

/* A winner that fails on the new inputs has not won, and its race is decided again. Returns an
 * outcome for each row, for the caller to free, or NULL after a failure. */
static outcome *time_winners(tuned_case *c, failure *why)
{
    for (entry *e = c->entries; e < c->entries + c->count; e++) {
        if (!e->decided && !race_decide(&e->race, &e->best, why)) {
            return NULL;
        }
        e->decided = true;
    }
    outcome *results = allocate(c->planned->row_count, sizeof *results);
    end_settled(c, results);
    const bool fine = time_pending(c, results, why);
    bool stands = true;
    for (entry *e = c->entries; fine && e < c->entries + c->count; e++) {
        if (e->best != NO_TRIAL && status_is_failure(results[e->row].status)) {
            race_disqualify(&e->race, e->best, &c->planned->test_case, &results[e->row]);
            e->decided = stands = false;
        }
    }
    if (fine && stands) {
        return results;
    }
    free(results);
    return fine ? time_winners(c, why) : NULL;
}

static bool tune_case(worker *w, const planned_case *planned, edge_judge *judge,
                      tuner_listener listener, failure *why)
{
    AUTO_FREE entry *entries = allocate(planned->row_count, sizeof *entries);
    tuned_case c = {w, planned, .entries = entries};
    AUTO_FREE outcome *results = run_races(&c, judge, why) ? time_winners(&c, why) : NULL;
    bool fine = results != NULL;
    for (entry *e = entries; e < entries + c.count; e++) {
        fine =
            fine && listener.tried(listener.cases.context, &e->race.trials, e->race.results, why);
        race_free(&e->race);
    }
    return fine && listener.cases.finished(listener.cases.context, planned, results, why);
}

bool tuner_run(worker *w, edge_judge *judge, tuner_listener listener, failure *why)
{
    const plan *work = w->plan;
    const bool *omitted = listener.cases.omitted;
    size_t left = 0;
    for (size_t i = 0; i < work->count; i++) {
        left += !omitted[i];
    }
    for (size_t i = 0, done = 0; i < work->count; i++) {
        if (omitted[i]) {
            continue;
        }
        if (!tune_case(w, &work->cases[i], judge, listener, why)) {
            return false;
        }
        listener.cases.progress(listener.cases.context,
                                (rounds_progress){i, .share = (double)++done / (double)left});
    }
    return true;
}
