/* Whether a configuration is fit to win: it passes its problem's edge cases, and has given no wrong
 * answer on any case that has been tuned. */
#pragma once

#include "engine/worker.h"

typedef struct {
    const catalog *known;
    const char *level; /* of the edge cases; NULL for the usual one */
    /* The rest starts as zeros. */
    struct edge_record *records;
    size_t count;
} edge_judge;

/* Runs the edge cases for those of the rows that are new to the judge. The rows are of one variant,
 * and at most MAX_HEAT. */
bool edges_run(edge_judge *judge, worker *w, const planned_case *heat, failure *why);

/* Remembers a trial whose answer was wrong. */
void edges_note(edge_judge *judge, const problem_case *test_case, const planned_row *row,
                const outcome *result);

/* Ends the outcome as the row failed elsewhere, if it did, and says whether it did. */
bool edges_disqualify(const edge_judge *judge, const planned_row *row, outcome *result);

void edges_free(edge_judge *judge);
