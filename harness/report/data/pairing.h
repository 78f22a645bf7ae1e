/* Giving each row the rival that its ratios are over, as RIVAL_CHOSEN. */
#pragma once

#include "report/data/filter.h"

typedef enum { SAME_THREADS, FEWEST_THREADS } thread_rule;

/* `over` is a variant, which settings may follow as in "lapack threads=1", or a folder's label. Of
 * its rows on a case, those that pass the `selected` filters come first, then those with the rule's
 * threads, and then the fastest. */
bool pair_with(dataset *data, const char *over, const filter_list *selected, thread_rule rule,
               failure *why);

/* Sets each row against that of its own configuration with the fewest threads. */
void pair_with_own_fewest(dataset *data);
