/* Finding one variant's best configuration for one case.
 *
 * Every configuration that is tried gets two samples. Those near the fastest get a few more, and
 * the few that are then still near it are sampled as in a sweep. Rows that are timed together take
 * turns, and make a heat. Each heat includes the leader, against which the others are measured, so
 * a machine that changes its speed does not change the order.
 */
#pragma once

#include "tune/edges.h"

typedef struct {
    worker *worker;
    edge_judge *judge;
    const planned_row *wanted; /* the plan's row for the winner */
    size_t budget;
    /* A row for each trial so far. Its case has other inputs than the plan's. */
    planned_case trials;
    outcome *results;
    double *seconds; /* of each, on one scale; infinite unless it is still in the race */
} race;

enum { NO_TRIAL = -1 };

/* Call race_free afterwards. */
race race_begin(worker *w, edge_judge *judge, const planned_case *planned, const planned_row *row);
void race_free(race *r);

/* Makes the trials. `seed` is the search's. */
bool race_screen(race *r, uint64_t seed, failure *why);

/* Marks the best trial, which has passed the edge cases, and its ties. `*best` is NO_TRIAL if there
 * is none. */
bool race_decide(race *r, int *best, failure *why);

/* Takes a trial out of the race, as it failed on that case. Then the race can be decided again. */
void race_disqualify(race *r, int trial, const problem_case *test_case, const outcome *failed);
