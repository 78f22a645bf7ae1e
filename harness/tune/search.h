/* Choosing which configurations to try, when there are too many to try them all.
 *
 * The first few are drawn at random. After that, a Gaussian process is fitted to the times so far,
 * and the next trials are those with the largest expected improvement.
 */
#pragma once

#include "plan/params.h"

typedef struct {
    const param_space *space;
    uint64_t seed;
    size_t budget; /* of trials in all */
    bool (*allows)(const void *context, int64_t configuration);
    const void *context;
    /* The rest starts as zeros. */
    struct candidate *candidates;
    size_t count, trial_count;
    void *known; /* a search tree of the places in the space that have been looked at */
} search;

/* Gives up to `most` configurations that have not been tried, and returns how many; 0 at the end.
 * `seconds` has the time of each earlier one, in order, or infinity if it failed. The very first is
 * the space's default, alone. */
size_t search_next(search *s, int64_t *configurations, size_t most, const double *seconds);

/* Whether the budget covers every configuration, once the search has begun. */
bool search_is_exhaustive(const search *s);

void search_free(search *s);
