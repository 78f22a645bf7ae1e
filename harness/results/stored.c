#include "results/stored.h"

#include "support/memory.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    stored_problem *problem;
    table_record keys;  /* the columns that tell rows apart */
    stored_row **index; /* by words and run */
    size_t stray_line;  /* of the first sample without a row */
} reader;

static bool find_keys(table_record *keys, const table *csv, failure *why)
{
    static const char *const required[] = {"variant", "device", "threads", "cache",  "family",
                                           "seed",    "status", "samples", "run_id", NULL};
    static const char *const after_axes[] = {"family",  "input", "seed", "variant",
                                             "threads", "cache", NULL};
    for (const char *const *name = required; *name; name++) {
        if (!table_require(csv, *name, why)) {
            return false;
        }
    }
    for (size_t i = table_column(csv, "cache") + 1; i < table_column(csv, "family"); i++) {
        record_add(keys, csv->header.cells[i]);
    }
    for (const char *const *name = after_axes; *name; name++) {
        record_add(keys, *name);
    }
    return true;
}

static char *words_of(const reader *in, const table *csv, size_t row)
{
    char *words = format_text("%s", in->problem->name);
    for (char **key = in->keys.cells; key < in->keys.cells + in->keys.count; key++) {
        const char *value = table_text(csv, row, *key);
        if (*value && (strcmp(*key, "cache") != 0 || strcmp(value, "cold") != 0)) {
            words = extend_text(words, " %s=%s", *key, value);
        }
    }
    return words;
}

static bool fail_cell(const table *csv, size_t row, const char *column, const char *wanted,
                      failure *why)
{
    return fail(why, EXIT_BAD_INPUT, "%s:%zu: %s is '%.100s', which is not %s", csv->path,
                csv->rows[row].line, column, table_text(csv, row, column), wanted);
}

static bool read_row(stored_row *row, const table *csv, size_t index, const json_t *runs,
                     failure *why)
{
    row->run_id = table_text(csv, index, "run_id");
    row->on_cpu = strcmp(table_text(csv, index, "device"), device_name(ASSAY_MEMORY_HOST)) == 0;
    row->line = csv->rows[index].line;
    for (row_status status = ROW_PASS; status < ROW_STATUSES; status++) {
        if (strcmp(table_text(csv, index, "status"), status_name(status)) == 0) {
            row->status = status;
        }
    }
    if (row->status == ROW_PENDING) {
        return fail_cell(csv, index, "status", "pass, fail, crash, timeout or skip", why);
    }
    double samples = 0;
    if (!table_number(&samples, csv, index, "samples", why)) {
        return false;
    }
    if (samples < 0 || samples > INT32_MAX) {
        return fail_cell(csv, index, "samples", "a count", why);
    }
    row->samples_claimed = row->status == ROW_PASS && samples > 0 ? (size_t)samples : 0;
    return runs_find(runs, row->run_id) || fail_cell(csv, index, "run_id", "in manifest.json", why);
}

static int by_words_and_run(const void *a, const void *b)
{
    const stored_row *x = *(stored_row *const *)a;
    const stored_row *y = *(stored_row *const *)b;
    const int order = strcmp(x->words, y->words);
    return order ? order : strcmp(x->run_id, y->run_id);
}

static bool read_rows(reader *in, const json_t *runs, failure *why)
{
    stored_problem *problem = in->problem;
    const table *csv = &problem->tables[TABLE_ROWS];
    problem->rows = allocate(csv->row_count, sizeof *problem->rows);
    problem->row_count = csv->row_count;
    in->index = allocate(csv->row_count, sizeof(stored_row *));
    if (csv->header.count > 0 && !find_keys(&in->keys, csv, why)) {
        return false;
    }
    for (size_t i = 0; i < csv->row_count; i++) {
        in->index[i] = &problem->rows[i];
        problem->rows[i].words = words_of(in, csv, i);
        if (!read_row(&problem->rows[i], csv, i, runs, why)) {
            return false;
        }
    }
    qsort(in->index, csv->row_count, sizeof(stored_row *), by_words_and_run);
    for (size_t i = 1; i < csv->row_count; i++) {
        if (by_words_and_run(&in->index[i - 1], &in->index[i]) == 0) {
            return fail(why, EXIT_BAD_INPUT, "%s:%zu: the same row is on line %zu", csv->path,
                        in->index[i]->line, in->index[i - 1]->line);
        }
    }
    return true;
}

static bool add_sample(stored_row *row, const table *csv, size_t index, failure *why)
{
    double position = 0;
    double seconds = 0;
    if (!table_require(csv, "sample", why) || !table_require(csv, "seconds", why) ||
        !table_number(&position, csv, index, "sample", why) ||
        !table_number(&seconds, csv, index, "seconds", why)) {
        return false;
    }
    if (position != (double)row->sample_count) {
        return fail_cell(csv, index, "sample", "the next of its row", why);
    }
    row->seconds = grow(row->seconds, row->sample_count, sizeof *row->seconds);
    row->seconds[row->sample_count++] = seconds;
    row->last_sample_line = csv->rows[index].line;
    return seconds >= 0 || fail_cell(csv, index, "seconds", "a time", why);
}

/* Samples are written before their row, so a stopped sweep may end in some that have none. */
static bool read_sample(const table *csv, size_t index, void *context, failure *why)
{
    reader *in = context;
    stored_row wanted = {words_of(in, csv, index), .run_id = table_text(csv, index, "run_id")};
    stored_row **found = bsearch(&(stored_row *){&wanted}, in->index, in->problem->row_count,
                                 sizeof(stored_row *), by_words_and_run);
    free(wanted.words);
    if (!found && !in->stray_line) {
        in->stray_line = csv->rows[index].line;
    }
    if (in->stray_line && (found || !in->problem->cut_short)) {
        return fail(why, EXIT_BAD_INPUT, "%s:%zu: this sample has no row in %s", csv->path,
                    in->stray_line, in->problem->tables[TABLE_ROWS].path);
    }
    return !found || add_sample(*found, csv, index, why);
}

bool stored_problem_read(stored_problem *out, const char *path, const char *name,
                         const json_t *runs, bool cut_short, failure *why)
{
    *out = (stored_problem){.name = format_text("%s", name), .cut_short = cut_short};
    reader in = {.problem = out};
    char *rows = columns_path(path, name, TABLE_ROWS);
    char *samples = columns_path(path, name, TABLE_SAMPLES);
    /* A verification has no file of samples. */
    const table_reading of_samples = {cut_short || access(samples, F_OK) != 0, read_sample, &in};
    const bool fine =
        table_scan(&out->tables[TABLE_ROWS], rows, (table_reading){.cut_short = cut_short}, why) &&
        read_rows(&in, runs, why) &&
        table_scan(&out->tables[TABLE_SAMPLES], samples, of_samples, why);
    free(samples);
    free(rows);
    free(in.index);
    record_free(&in.keys);
    return fine;
}

bool stored_check_samples(const stored_problem *problem, const stored_row *row, failure *why)
{
    return row->status != ROW_PASS || row->sample_count == row->samples_claimed ||
           fail(why, EXIT_BAD_INPUT, "%s: there are %zu samples of the row at %s:%zu, not %zu",
                problem->tables[TABLE_SAMPLES].path, row->sample_count,
                problem->tables[TABLE_ROWS].path, row->line, row->samples_claimed);
}

void stored_problem_free(stored_problem *problem)
{
    for (size_t i = 0; i < problem->row_count; i++) {
        free(problem->rows[i].words);
        free(problem->rows[i].seconds);
    }
    free(problem->rows);
    table_free(&problem->tables[TABLE_ROWS]);
    table_free(&problem->tables[TABLE_SAMPLES]);
    free(problem->name);
}

static int is_table(const struct dirent *entry)
{
    return fnmatch("*.csv", entry->d_name, FNM_PERIOD) == 0;
}

bool stored_list_problems(table_record *names, const char *path, bool or_samples, failure *why)
{
    struct dirent **entries;
    const int count = scandir(path, &entries, is_table, alphasort);
    if (count < 0) {
        return fail_errno(why, path);
    }
    for (int i = 0; i < count; i++) {
        char *name = entries[i]->d_name;
        const bool of_samples = fnmatch("*.samples.csv", name, 0) == 0;
        name[strlen(name) - strlen(of_samples ? ".samples.csv" : ".csv")] = '\0';
        if (or_samples || !of_samples) {
            record_include(names, name);
        }
        free(entries[i]);
    }
    free(entries);
    return true;
}

bool stored_check_counts(const char *path, const json_t *runs, const table_record *names,
                         const size_t *counts, failure *why)
{
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i);
        const char *name = NULL;
        json_t *planned = NULL;
        json_object_foreach(json_object_get(json_object_get(run, "plan"), "rows"), name, planned)
        {
            const size_t at = record_find(names, name);
            const json_int_t found = at < names->count ? (json_int_t)counts[at] : 0;
            if (found < json_integer_value(planned) && runs_complete(runs, run)) {
                return fail(why, EXIT_BAD_INPUT, "%s/%s.csv: %lld of the %lld rows are there", path,
                            name, found, json_integer_value(planned));
            }
        }
    }
    return true;
}

bool stored_read(stored_folder *out, const char *path, failure *why)
{
    *out = (stored_folder){path, .runs = runs_read(path, why)};
    out->unfinished = runs_unfinished(out->runs);
    table_record names = {0};
    bool fine = out->runs && stored_list_problems(&names, path, true, why);
    out->problems = allocate(names.count, sizeof *out->problems);
    size_t *counts = allocate(names.count, sizeof *counts);
    for (size_t p = 0; fine && p < names.count; p++) {
        stored_problem *problem = &out->problems[out->problem_count++];
        fine = stored_problem_read(problem, path, names.cells[p], out->runs, out->unfinished, why);
        counts[p] = problem->row_count;
        for (size_t i = 0; fine && i < problem->row_count; i++) {
            fine = stored_check_samples(problem, &problem->rows[i], why);
        }
    }
    fine = fine && stored_check_counts(path, out->runs, &names, counts, why);
    free(counts);
    record_free(&names);
    return fine;
}

void stored_free(stored_folder *folder)
{
    for (size_t i = 0; i < folder->problem_count; i++) {
        stored_problem_free(&folder->problems[i]);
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

static int weight_of(const stored_row *row)
{
    return stored_failed(row) ? 3 : (row->status == ROW_PASS) + (row->samples_claimed > 0);
}

int stored_order(const void *a, const void *b)
{
    const stored_row *x = *(const stored_row *const *)a;
    const stored_row *y = *(const stored_row *const *)b;
    const int order = strverscmp(x->words, y->words);
    return order ? order : weight_of(x) - weight_of(y);
}
