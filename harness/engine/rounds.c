#include "engine/rounds.h"

#include "engine/fresh.h"
#include "engine/sampling.h"
#include "plan/shard.h"
#include "support/memory.h"

#include <stdlib.h>

/* A long sweep is cut into stretches, each of which has all its rounds before the next begins. That
 * bounds the memory for samples, and the work that is lost if the sweep is stopped. */
static const double STRETCH_SECONDS = 180;
enum { STRETCH_ROWS = 4096 };

typedef struct {
    size_t index;
    outcome *rows; /* NULL until its first round */
    double share_done;
} open_case;

typedef struct {
    worker *worker;
    rounds_listener listener;
    double cost_done, cost_in_all;
} schedule;

static bool wants_round(const outcome *row)
{
    return row->status == ROW_PASS && row->sample_count > 0 &&
           (sampling_wants_round(row) || fresh_wants_call(row));
}

static bool is_finished(const plan *work, const open_case *c)
{
    bool finished = c->rows != NULL;
    for (size_t i = 0; finished && i < work->cases[c->index].row_count; i++) {
        finished = !wants_round(&c->rows[i]);
    }
    return finished;
}

static bool run_round(worker *w, open_case *c, failure *why)
{
    const size_t count = w->plan->cases[c->index].row_count;
    c->rows = c->rows ? c->rows : allocate(count, sizeof *c->rows);
    for (outcome *row = c->rows; row < c->rows + count; row++) {
        row->status = wants_round(row) ? ROW_PENDING : row->status;
    }
    return worker_run(w, c->index, c->rows, why);
}

static void conclude(const plan *work, const open_case *c)
{
    for (size_t i = 0; i < work->cases[c->index].row_count; i++) {
        fresh_conclude(&c->rows[i], work->cases[c->index].limits);
    }
}

outcome *rounds_run_case(worker *w, size_t index, failure *why)
{
    open_case c = {.index = index};
    while (!is_finished(w->plan, &c)) {
        if (c.rows) {
            worker_retire(w);
        }
        if (!run_round(w, &c, why)) {
            free(c.rows);
            return NULL;
        }
    }
    conclude(w->plan, &c);
    return c.rows;
}

/* Each round that is not a case's last is taken to do 40% of what is left. */
static void report_progress(schedule *s, open_case *c, int round)
{
    const plan *work = s->worker->plan;
    const double share = (1 - c->share_done) * (is_finished(work, c) ? 1 : 0.4);
    c->share_done += share;
    s->cost_done += share * case_cost(work, &work->cases[c->index]);
    if (s->listener.progress) {
        s->listener.progress(s->listener.context,
                             (rounds_progress){c->index, round, s->cost_done / s->cost_in_all});
    }
}

/* Moves `next` past the cases that are finished, and hands each to the listener. */
static bool hand_over(const schedule *s, open_case **next, const open_case *end, failure *why)
{
    const plan *work = s->worker->plan;
    for (; *next < end && is_finished(work, *next); ++*next) {
        conclude(work, *next);
        if (!s->listener.finished(s->listener.context, &work->cases[(*next)->index], (*next)->rows,
                                  why)) {
            return false;
        }
    }
    return true;
}

static bool run_stretch(schedule *s, open_case *next, const open_case *end, failure *why)
{
    for (int round = 0; next < end; round++) {
        if (round > 0) {
            worker_retire(s->worker);
        }
        for (open_case *c = next; c < end; c++) {
            if (is_finished(s->worker->plan, c)) {
                continue;
            }
            if (!run_round(s->worker, c, why) || !hand_over(s, &next, end, why)) {
                return false;
            }
            report_progress(s, c, round);
        }
    }
    return true;
}

/* At least one case, which is all that a verification takes at a time. */
static open_case *end_of_stretch(const plan *work, open_case *first, const open_case *end)
{
    double seconds = 0;
    size_t rows = 0;
    do {
        seconds += case_cost(work, &work->cases[first->index]);
        rows += work->cases[first++->index].row_count;
    } while (work->timed && first < end && seconds < STRETCH_SECONDS && rows < STRETCH_ROWS);
    return first;
}

bool rounds_run(worker *w, rounds_listener listener, failure *why)
{
    const plan *work = w->plan;
    schedule s = {w, .listener = listener};
    AUTO_FREE open_case *cases = allocate(work->count, sizeof *cases);
    open_case *end = cases;
    for (size_t i = 0; i < work->count; i++) {
        if (!listener.omitted || !listener.omitted[i]) {
            (end++)->index = i;
            s.cost_in_all += case_cost(work, &work->cases[i]);
        }
    }
    bool fine = true;
    for (open_case *first = cases; fine && first < end;) {
        const open_case *last = end_of_stretch(work, first, end);
        fine = run_stretch(&s, first, last, why);
        for (; first < last; first++) {
            free(first->rows);
        }
    }
    return fine;
}
