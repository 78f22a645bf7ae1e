/* A results folder read back: each row with its samples, checked against the manifest. */
#pragma once

#include "results/columns.h"
#include "results/runs.h"

typedef struct {
    char *words;        /* which row it is: "PROBLEM AXIS=VALUE... variant=V" and so on */
    const char *run_id; /* points into the table */
    bool on_cpu;
    size_t line;
    row_status status;
    size_t samples_claimed; /* by a row that passed */
    double *seconds;
    size_t sample_count;
    size_t last_sample_line;
} stored_row;

typedef struct {
    char *name;
    table tables[TABLE_KINDS]; /* of the samples, only the header is kept */
    stored_row *rows;          /* in the file's order */
    size_t row_count;
    bool cut_short;
} stored_problem;

typedef struct {
    const char *path;
    json_t *runs;
    bool unfinished;
    stored_problem *problems;
    size_t problem_count;
} stored_folder;

/* Damage is refused, naming the file. Only an unfinished sweep may end in a torn line or in samples
 * without a row, and those are left out. Call stored_free whether or not this succeeds. */
bool stored_read(stored_folder *out, const char *path, failure *why);
void stored_free(stored_folder *folder);

/* The problems that have a file of rows, or if asked one of samples. */
bool stored_list_problems(table_record *names, const char *path, bool or_samples, failure *why);

/* NULL if the folder has no such problem. */
const stored_problem *stored_find(const stored_folder *folder, const char *name);

/* One problem's files, which with `cut_short` may end anywhere. It is for the caller to ask whether
 * the rows have all their samples, and to call stored_problem_free in any case. */
bool stored_problem_read(stored_problem *out, const char *path, const char *name,
                         const json_t *runs, bool cut_short, failure *why);
bool stored_check_samples(const stored_problem *problem, const stored_row *row, failure *why);
void stored_problem_free(stored_problem *problem);

static inline bool stored_failed(const stored_row *row)
{
    return row->status != ROW_PASS && row->status != ROW_SKIP;
}

/* Orders pointers to rows by their words, for qsort. Where a sweep and a verification share a row,
 * the more telling comes last: a failure, then a time, then a pass, then a skip. */
int stored_order(const void *a, const void *b);

/* Finds what the files alone cannot show: a finished run's rows that were lost along with their
 * samples. `counts` has the rows in the folder for each of the problems in `names`. */
bool stored_check_counts(const char *path, const json_t *runs, const table_record *names,
                         const size_t *counts, failure *why);
