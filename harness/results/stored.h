/* A results folder read back: each row with its samples, checked against the manifest. */
#pragma once

#include "results/description.h"
#include "results/ratio.h"
#include "results/runs.h"
#include "results/schema.h"

typedef struct {
    const table *csv;
    size_t index, line; /* in `csv`, and in its file */
    char *name;         /* from its key */
    row_status status;
    tuning_part tuning;
    size_t position; /* these two are set by stored_rank */
    bool superseded;
    size_t samples_claimed; /* by a row that passed */
    double *seconds;
    sample_marks *marks; /* only their rounds are read */
    size_t sample_count, last_sample_line;
} stored_row;

typedef struct {
    char *name;
    json_t *description;
    string_list axes;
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
 * without a row, and those are left out. Without `needs_samples`, a problem's may be missing
 * altogether. Call stored_free whether or not this succeeds. */
bool stored_read(stored_folder *out, const char *path, bool needs_samples, failure *why);

/* Any file of rows, as a folder of one problem, in which rows may repeat. A manifest beside it
 * describes the problem, and says whether the last line may be torn. */
bool stored_read_file(stored_folder *out, const char *path, failure *why);

/* The plan's problems, from files that may end anywhere. The rows may lack samples. */
bool stored_read_torn(stored_folder *out, const char *path, json_t *runs, const plan *work,
                      failure *why);
bool stored_check_samples(const stored_problem *problem, const stored_row *row, failure *why);

void stored_free(stored_folder *folder);

/* NULL if the folder has no such problem. */
const stored_problem *stored_find(const stored_folder *folder, const char *name);

/* The rows of these folders by name, and then NULL, for the caller to free. Where a sweep and a
 * verification share a row, all but the most telling are marked as superseded, and come before it:
 * a failure counts before a time, then a pass, then a skip, and of equals the last. Reading a
 * folder has done this for its own rows. */
stored_row **stored_rank(const stored_folder *folders, size_t count);

/* A cell by its column's name. One that is empty or absent is "", or NaN. */
const char *stored_text(const stored_row *row, const char *column);
double stored_number(const stored_row *row, const char *column);

/* Of a row that has some. */
static inline sample_series stored_samples(const stored_row *row)
{
    return (sample_series){row->seconds, row->marks, row->sample_count};
}

void stored_free_row(stored_row *row);

/* One of the configurations that `assay tune` tried, most of which have only a few samples. */
static inline bool stored_is_trial(const stored_row *row)
{
    return tuning_is_trial(row->tuning);
}

bool stored_on_cpu(const stored_row *row);
bool stored_failed(const stored_row *row);
bool stored_is_doubtful(const stored_row *row);
