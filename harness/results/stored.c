#include "results/stored.h"

#include "results/doubt.h"
#include "results/upgrade.h"
#include "support/memory.h"
#include "support/paths.h"

#include <dirent.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

/* ---- Rows ---- */

const char *stored_text(const stored_row *row, const char *column)
{
    return table_text(row->csv, row->index, column);
}

double stored_number(const stored_row *row, const char *column)
{
    const char *text = stored_text(row, column);
    return *text ? strtod(text, NULL) : NAN;
}

void stored_free_row(stored_row *row)
{
    free(row->name);
    free(row->seconds);
    free(row->marks);
}

bool stored_on_cpu(const stored_row *row)
{
    return strcmp(stored_text(row, "device"), device_name(ASSAY_MEMORY_HOST)) == 0;
}

bool stored_failed(const stored_row *row)
{
    return status_is_failure(row->status);
}

bool stored_is_doubtful(const stored_row *row)
{
    return row->status == ROW_PASS && fnmatch(DOUBT_PREFIX "*", stored_text(row, "note"), 0) == 0;
}

static int weight_of(const stored_row *row)
{
    return stored_failed(row) ? 3 : (row->status == ROW_PASS) + (row->samples_claimed > 0);
}

static int by_name_and_weight(const void *a, const void *b)
{
    const stored_row *x = *(const stored_row *const *)a;
    const stored_row *y = *(const stored_row *const *)b;
    const int order = strverscmp(x->name, y->name);
    const int heavier = weight_of(x) - weight_of(y);
    return order     ? order
           : heavier ? heavier
                     : (x->position > y->position) - (x->position < y->position);
}

stored_row **stored_rank(const stored_folder *folders, size_t count)
{
    stored_row **rows = allocate(1, sizeof(stored_row *));
    size_t total = 0;
    for (const stored_folder *folder = folders; folder < folders + count; folder++) {
        for (size_t p = 0; p < folder->problem_count; p++) {
            for (size_t i = 0; i < folder->problems[p].row_count; i++) {
                rows = grow(rows, total + 1, sizeof(stored_row *));
                rows[total] = &folder->problems[p].rows[i];
                rows[total]->position = total;
                rows[++total] = NULL;
            }
        }
    }
    qsort(rows, total, sizeof(stored_row *), by_name_and_weight);
    for (stored_row **row = rows; *row; row++) {
        row[0]->superseded = row[1] && strcmp(row[0]->name, row[1]->name) == 0;
    }
    return rows;
}

static bool read_row(stored_problem *problem, size_t index, failure *why)
{
    const table *csv = &problem->tables[TABLE_ROWS];
    stored_row *row = &problem->rows[problem->row_count++];
    *row = (stored_row){csv, index, csv->rows[index].line,
                        .name = schema_row_name(problem->name, &problem->axes, csv, index, NULL),
                        .tuning = schema_tuning(&problem->axes, csv, index)};
    for (row_status status = ROW_PASS; status < ROW_STATUSES; status++) {
        if (strcmp(stored_text(row, "status"), status_name(status)) == 0) {
            row->status = status;
        }
    }
    const double samples = stored_number(row, "samples");
    if (samples < 0 || samples > INT32_MAX) {
        return table_refuse(csv, index, "samples", "a count", why);
    }
    row->samples_claimed = row->status == ROW_PASS && samples > 0 ? (size_t)samples : 0;
    return row->status != ROW_PENDING ||
           table_refuse(csv, index, "status", "pass, fail, crash, timeout or skip", why);
}

/* The table of rows is in memory already. */
static bool read_rows(stored_problem *problem, const json_t *runs, failure *why)
{
    table *csv = &problem->tables[TABLE_ROWS];
    problem->description = description_find(runs, problem->name, csv);
    upgrade_rows(problem->name, csv, problem->description);
    problem->axes = description_axes(problem->description, csv);
    problem->rows = allocate(csv->row_count, sizeof *problem->rows);
    bool fine = csv->header.count == 0 || schema_check(csv, &problem->axes, why);
    if (fine && csv->header.count > 0 && problem->axes.count == 0) {
        return refuse(why, "%s:%zu: there is no column for the size, the axis '%s'", csv->path,
                      csv->header_line, member_text(problem->description, "size"));
    }
    for (size_t i = 0; fine && i < csv->row_count; i++) {
        fine = read_row(problem, i, why);
    }
    return fine;
}

/* ---- Samples ---- */

typedef struct {
    const stored_problem *problem;
    json_t *index;     /* a hash table from rows' names and runs to their places */
    size_t stray_line; /* of the first sample without a row */
} sample_reader;

static stored_row *find_row(const sample_reader *in, const char *key)
{
    const json_t *position = json_object_get(in->index, key);
    return position ? &in->problem->rows[json_integer_value(position)] : NULL;
}

static char *name_and_run(const stored_problem *problem, const table *csv, size_t line)
{
    char *name = schema_row_name(problem->name, &problem->axes, csv, line, NULL);
    return append_texts(name, " ", table_text(csv, line, "run_id"), NULL);
}

static bool index_row(sample_reader *in, const stored_row *row, const json_t *runs, failure *why)
{
    AUTO_FREE char *key = name_and_run(in->problem, row->csv, row->index);
    const stored_row *twin = find_row(in, key);
    json_object_set_new_nocheck(in->index, key, json_integer((json_int_t)row->index));
    if (twin) {
        return refuse(why, "%s:%zu: the same row is on line %zu", row->csv->path, row->line,
                      twin->line);
    }
    return runs_find(runs, stored_text(row, "run_id")) ||
           table_refuse(row->csv, row->index, "run_id", "in manifest.json", why);
}

/* Earlier releases had no rounds, and a problem may have an axis of that name. */
static bool read_round(sample_marks *marks, const stored_problem *problem, const table *csv,
                       size_t index, failure *why)
{
    double round = NAN;
    if (!strings_has(&problem->axes, "round") && !table_number(&round, csv, index, "round", why)) {
        return false;
    }
    if (round < 0 || round >= MAX_ROUNDS) {
        return table_refuse(csv, index, "round", "a round", why);
    }
    *marks = (sample_marks){.round = isnan(round) ? 0 : (uint8_t)round};
    return true;
}

static bool add_sample(stored_row *row, const stored_problem *problem, const table *csv,
                       size_t index, failure *why)
{
    double position = 0;
    double seconds = 0;
    sample_marks marks = {0};
    if (!table_require(csv, "sample", why) || !table_require(csv, "seconds", why) ||
        !table_number(&position, csv, index, "sample", why) ||
        !table_number(&seconds, csv, index, "seconds", why) ||
        !read_round(&marks, problem, csv, index, why)) {
        return false;
    }
    if (position != (double)row->sample_count) {
        return table_refuse(csv, index, "sample", "the next of its row", why);
    }
    row->seconds = grow(row->seconds, row->sample_count, sizeof *row->seconds);
    row->marks = grow(row->marks, row->sample_count, sizeof *row->marks);
    row->marks[row->sample_count] = marks;
    row->seconds[row->sample_count++] = seconds;
    row->last_sample_line = csv->rows[index].line;
    return seconds >= 0 || table_refuse(csv, index, "seconds", "a time", why);
}

/* Samples are written before their row, so a stopped sweep may end in some that have none. */
static bool read_sample(const table *csv, size_t index, void *context, failure *why)
{
    sample_reader *in = context;
    AUTO_FREE char *key = name_and_run(in->problem, csv, index);
    stored_row *row = find_row(in, key);
    if (!row && !in->stray_line) {
        in->stray_line = csv->rows[index].line;
    }
    if (in->stray_line && (row || !in->problem->cut_short)) {
        return refuse(why, "%s:%zu: this sample has no row in %s", csv->path, in->stray_line,
                      in->problem->tables[TABLE_ROWS].path);
    }
    return !row || add_sample(row, in->problem, csv, index, why);
}

static bool read_samples(stored_problem *problem, const stored_folder *folder, failure *why)
{
    const table *csv = &problem->tables[TABLE_ROWS];
    sample_reader in = {problem, .index = json_object()};
    bool fine = csv->header.count == 0 ||
                (table_require(csv, "samples", why) && table_require(csv, "run_id", why));
    for (size_t i = 0; fine && i < problem->row_count; i++) {
        fine = index_row(&in, &problem->rows[i], folder->runs, why);
    }
    /* A verification has no file of samples. */
    AUTO_FREE char *path = schema_path(folder->path, problem->name, TABLE_SAMPLES);
    const table_reading how = {problem->cut_short || access(path, F_OK) != 0, read_sample, &in};
    fine = fine && table_scan(&problem->tables[TABLE_SAMPLES], path, how, why);
    json_decref(in.index);
    return fine;
}

bool stored_check_samples(const stored_problem *problem, const stored_row *row, failure *why)
{
    return row->status != ROW_PASS || row->sample_count == row->samples_claimed ||
           refuse(why, "%s: there are %zu samples of the row at %s:%zu, not %zu",
                  problem->tables[TABLE_SAMPLES].path, row->sample_count, row->csv->path, row->line,
                  row->samples_claimed);
}

/* ---- Folders ---- */

static int is_table(const struct dirent *entry)
{
    return fnmatch("*.csv", entry->d_name, FNM_PERIOD) == 0;
}

/* Those that have a file of rows, or if asked one of samples. */
static bool list_problems(string_list *names, const char *path, bool or_samples, failure *why)
{
    AUTO_FREE struct dirent **entries = NULL;
    const int count = scandir(path, &entries, is_table, alphasort);
    if (count < 0) {
        return fail_errno(why, path);
    }
    for (int i = 0; i < count; i++) {
        char *name = entries[i]->d_name;
        const bool of_samples = fnmatch("*.samples.csv", name, 0) == 0;
        name[strlen(name) - strlen(of_samples ? ".samples.csv" : ".csv")] = '\0';
        if (or_samples || !of_samples) {
            strings_include(names, name);
        }
        free(entries[i]);
    }
    return true;
}

static bool read_problems(stored_folder *folder, string_list names, bool needs_samples,
                          failure *why)
{
    folder->problems = allocate(names.count, sizeof *folder->problems);
    bool fine = true;
    for (size_t i = 0; fine && i < names.count; i++) {
        stored_problem *problem = &folder->problems[folder->problem_count++];
        problem->name = format_text("%s", names.items[i]);
        problem->cut_short = folder->unfinished;
        AUTO_FREE char *path = schema_path(folder->path, problem->name, TABLE_ROWS);
        const table_reading how = {.cut_short = problem->cut_short};
        fine = table_scan(&problem->tables[TABLE_ROWS], path, how, why) &&
               read_rows(problem, folder->runs, why);
        const string_list *header = &problem->tables[TABLE_ROWS].header;
        const bool can_join = strings_has(header, "run_id") && strings_has(header, "samples");
        fine = fine && (!(needs_samples || can_join) || read_samples(problem, folder, why));
    }
    return fine;
}

/* Finds what the files alone cannot show: a finished run's rows that were lost along with their
 * samples. */
static bool check_counts(const stored_folder *folder, failure *why)
{
    for (size_t i = 0; i < json_array_size(folder->runs); i++) {
        const json_t *run = json_array_get(folder->runs, i);
        json_t *counts = json_object_get(json_object_get(run, "plan"), "rows");
        FOR_EACH_MEMBER (name, counts) {
            const json_int_t planned = json_integer_value(json_object_get(counts, name));
            const stored_problem *problem = stored_find(folder, name);
            const json_int_t found = problem ? (json_int_t)problem->row_count : 0;
            if (found < planned && runs_complete(folder->runs, run)) {
                return refuse(why, "%s/%s.csv: %lld of the %lld rows are there", folder->path, name,
                              found, planned);
            }
        }
    }
    return true;
}

bool stored_read(stored_folder *out, const char *path, bool needs_samples, failure *why)
{
    *out = (stored_folder){path, .runs = runs_read(path, why)};
    out->unfinished = runs_unfinished(out->runs);
    CLEANUP(strings_free) string_list names = {0};
    bool fine = out->runs && list_problems(&names, path, needs_samples, why) &&
                read_problems(out, names, needs_samples, why);
    for (size_t p = 0; fine && p < out->problem_count; p++) {
        const stored_problem *problem = &out->problems[p];
        const bool has_samples = needs_samples || problem->tables[TABLE_SAMPLES].header.count > 0;
        for (size_t i = 0; fine && has_samples && i < problem->row_count; i++) {
            fine = stored_check_samples(problem, &problem->rows[i], why);
        }
    }
    free(stored_rank(out, 1));
    return fine && check_counts(out, why);
}

bool stored_read_torn(stored_folder *out, const char *path, json_t *runs, const plan *work,
                      failure *why)
{
    *out = (stored_folder){path, json_incref(runs), .unfinished = true};
    CLEANUP(strings_free) string_list names = {0};
    for (size_t i = 0; i < work->count; i++) {
        strings_include(&names, work->cases[i].test_case.problem->name);
    }
    return read_problems(out, names, true, why);
}

bool stored_read_file(stored_folder *out, const char *path, failure *why)
{
    AUTO_FREE char *folder = path_folder(path);
    *out = (stored_folder){path, runs_read(folder, &(failure){0}),
                           .problems = allocate(1, sizeof *out->problems), .problem_count = 1};
    table *csv = &out->problems->tables[TABLE_ROWS];
    const table_reading how = {.cut_short = runs_unfinished(out->runs)};
    const bool fine = table_scan(csv, path, how, why);
    out->problems->name =
        format_text("%s", fine && csv->row_count ? table_text(csv, 0, "problem") : "");
    return fine && read_rows(out->problems, out->runs, why);
}

void stored_free(stored_folder *folder)
{
    for (size_t p = 0; p < folder->problem_count; p++) {
        stored_problem *problem = &folder->problems[p];
        for (size_t i = 0; i < problem->row_count; i++) {
            stored_free_row(&problem->rows[i]);
        }
        free(problem->rows);
        table_free(&problem->tables[TABLE_ROWS]);
        table_free(&problem->tables[TABLE_SAMPLES]);
        strings_free(&problem->axes);
        json_decref(problem->description);
        free(problem->name);
    }
    free(folder->problems);
    json_decref(folder->runs);
}

const stored_problem *stored_find(const stored_folder *folder, const char *name)
{
    for (size_t i = 0; i < folder->problem_count; i++) {
        if (strcmp(folder->problems[i].name, name) == 0) {
            return &folder->problems[i];
        }
    }
    return NULL;
}
