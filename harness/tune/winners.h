/* One variant's winners, as a folder of results has them. */
#pragma once

#include "results/stored.h"

typedef struct {
    const stored_row *row;
    const stored_row *untuned; /* the default configuration, timed beside it; may be NULL */
    string_list values;        /* of the table's keys, and then of its parameters */
    string_list ties;          /* their parameters */
    size_t tried, failed;
} winner;

typedef struct {
    const stored_problem *problem;
    char *variant;
    /* The size and the other keys in which the cases differ, and then the parameters. */
    string_list names;
    size_t key_count;
    winner *winners; /* of the cases that have one */
    size_t count;
} winner_table;

/* The names of the variants that have a winner. */
string_list winners_variants(const stored_problem *problem);

winner_table winners_of(const stored_problem *problem, const char *variant);
void winners_free(winner_table *winners);

void winners_print(FILE *file, const winner_table *winners);
void winners_write_csv(FILE *file, const winner_table *winners);

/* Fails if a winner gave a wrong answer on another case, which was tuned after its own. */
bool winners_check(const winner_table *winners, failure *why);
