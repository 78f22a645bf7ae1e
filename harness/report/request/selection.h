/* The rows that a request is about: the steps that plot, table and claim share. */
#pragma once

#include "report/data/filter.h"
#include "report/kinds/choices.h"
#include "report/request/request.h"

typedef struct {
    const request *asked;
    report_data all;
    dataset *data; /* whose rows are now only those selected, in the order asked for */
    filter_list filters;
    const char *x;
    choices chosen;
    bool lacks_rows; /* the failure is that some rows are not there */
} selection;

/* What a command wants unless its options say otherwise. */
typedef struct {
    const quantity *y;
    bool takes_any_y;
    const char *x;     /* NULL for the size; with threads, ratios are over the fewest */
    bool keeps_trials; /* every configuration stays among the rows */

    bool needs_every_value; /* even a request that skips missing rows */
} selection_rules;

/* Call selection_close whether or not this succeeds. */
bool selection_open(selection *out, const request *asked, selection_rules rules, failure *why);

/* Returns `fine`, or true after a notice if the failure was of missing rows that may be skipped. */
bool selection_close(selection *s, bool fine, const failure *why);

/* Fails for lack of rows. */
#define lack_rows(s, why, ...) ((s)->lacks_rows = true, refuse(why, __VA_ARGS__))

/* Fails unless some row has a value of the chosen quantity, and says what they lack. */
bool require_values(selection *s, failure *why);
