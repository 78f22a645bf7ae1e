/* Taking a plan of `assay tune` through the worker, one case after another.
 *
 * For each variant with parameters, a case has two rows: the default configuration, and then the
 * winner. A race settles the second. Then all the case's rows are timed together, as in a sweep.
 */
#pragma once

#include "engine/rounds.h"
#include "tune/edges.h"

typedef struct {
    rounds_listener cases;
    /* Gets each race's trials, before `cases.finished` gets their case. */
    bool (*tried)(void *context, const planned_case *trials, outcome *rows, failure *why);
} tuner_listener;

/* Refuses a plan that has nothing to tune, or more than can be tried. */
bool tuner_check_plan(const plan *work, failure *why);

/* It writes the winners' configurations into the plan's rows. */
bool tuner_run(worker *w, edge_judge *judge, tuner_listener listener, failure *why);
