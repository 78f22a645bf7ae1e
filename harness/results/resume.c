#include "results/resume.h"

#include "results/stored.h"
#include "support/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    const char *folder;
    bool any_host;
    failure *why;
} likeness;

static bool allow_difference(const char *fact, const char *before, const char *after, void *context)
{
    const likeness *asked = context;
    const bool host = strcmp(fact, "host") == 0;
    const bool build = strncmp(fact, "build.", strlen("build.")) == 0 ||
                       strncmp(fact, "libraries.", strlen("libraries.")) == 0;
    const bool input = strncmp(fact, "inputs.", strlen("inputs.")) == 0; /* part of the plan */
    /* The memory that Linux reports changes a little from boot to boot. */
    return input || strcmp(fact, "cpu.memory_bytes") == 0 || (host && asked->any_host) ||
           fail(asked->why, EXIT_BAD_INPUT,
                "%s/manifest.json is from another %s: %s was %s, and is now %s%s", asked->folder,
                build ? "build" : "machine", fact, before, after,
                host ? "; --any-host accepts a machine with the same hardware" : "");
}

bool resume_allowed(const char *folder, const json_t *runs, json_t *run, bool any_host,
                    failure *why)
{
    const size_t count = json_array_size(runs);
    const char *changed = runs_changed_input(run, json_array_get(runs, count - 1));
    if (changed) {
        return fail(why, EXIT_BAD_INPUT,
                    "%s has changed since %s/manifest.json recorded its checksum", changed, folder);
    }
    json_t *last = json_pack("[O*]", json_array_get(runs, count - 1));
    json_t *next = json_pack("[O]", run);
    bool fine = runs_differences(last, next, allow_difference, &(likeness){folder, any_host, why});
    json_decref(next);
    json_decref(last);
    for (size_t i = 0; fine && i < count; i++) {
        fine = json_equal(json_object_get(json_array_get(runs, i), "plan"),
                          json_object_get(run, "plan")) ||
               fail(why, EXIT_BAD_INPUT,
                    "%s/manifest.json has another plan; resume with the cases, options and shard "
                    "of the command that it records",
                    folder);
    }
    return fine;
}

typedef struct {
    stored_problem stored;
    size_t rows_seen;
    bool stopped; /* at a case that is not whole */
    size_t lines_kept[TABLE_KINDS];
} recovery;

/* Frees `start`. */
static bool starts_with(const table_record *record, table_record start)
{
    bool same = record->count >= start.count;
    for (size_t i = 0; same && i < start.count; i++) {
        same = strcmp(record->cells[i], start.cells[i]) == 0;
    }
    record_free(&start);
    return same;
}

static bool check_header(const table *csv, table_record header, failure *why)
{
    const size_t count = header.count;
    return (starts_with(&csv->header, header) && csv->header.count == count) ||
           csv->header.count == 0 ||
           fail(why, EXIT_BAD_INPUT, "%s:%zu: these are not the columns that this sweep writes",
                csv->path, csv->header.line);
}

static bool fail_unplanned(const table *csv, size_t row, failure *why)
{
    return fail(why, EXIT_BAD_INPUT, "%s:%zu: this is not the row that the sweep wrote here",
                csv->path, csv->rows[row].line);
}

/* Goes past a case's rows, and stops the recovery unless the case is whole. */
static bool follow_case(recovery *r, const planned_case *planned, failure *why)
{
    const table *csv = &r->stored.tables[TABLE_ROWS];
    const size_t end = r->rows_seen + planned->row_count;
    r->stopped = end > csv->row_count;
    for (size_t i = 0; r->rows_seen < end && r->rows_seen < csv->row_count; i++, r->rows_seen++) {
        if (!starts_with(&csv->rows[r->rows_seen],
                         columns_key(&planned->test_case, &planned->rows[i]))) {
            return fail_unplanned(csv, r->rows_seen, why);
        }
        if (!stored_check_samples(&r->stored, &r->stored.rows[r->rows_seen], why)) {
            r->stopped = true;
            if (end < csv->row_count) {
                return false;
            }
        }
    }
    return true;
}

static void keep_case(recovery *r, progress *out, size_t index, size_t row_count)
{
    out->has_case[index] = true;
    out->case_count++;
    for (size_t i = r->rows_seen - row_count; i < r->rows_seen; i++) {
        const stored_row *row = &r->stored.rows[i];
        out->counts[row->status]++;
        r->lines_kept[TABLE_ROWS] = row->line;
        if (row->last_sample_line > r->lines_kept[TABLE_SAMPLES]) {
            r->lines_kept[TABLE_SAMPLES] = row->last_sample_line;
        }
    }
}

/* `first` is the problem's first case. */
static bool follow_plan(recovery *r, progress *out, const plan *work, size_t first, failure *why)
{
    const problem_case *of = &work->cases[first].test_case;
    const table *tables = r->stored.tables;
    bool fine = check_header(&tables[TABLE_ROWS], columns_header(of, TABLE_ROWS), why) &&
                check_header(&tables[TABLE_SAMPLES], columns_header(of, TABLE_SAMPLES), why);
    for (size_t i = first; fine && !r->stopped && i < work->count; i++) {
        if (work->cases[i].test_case.problem == of->problem) {
            fine = follow_case(r, &work->cases[i], why);
            if (fine && !r->stopped) {
                keep_case(r, out, i, work->cases[i].row_count);
            }
        }
    }
    return fine && (r->rows_seen == r->stored.row_count ||
                    fail_unplanned(&tables[TABLE_ROWS], r->rows_seen, why));
}

static bool keep_lines(const char *path, size_t count, failure *why)
{
    FILE *file = fopen(path, "r");
    if (!file) {
        return errno == ENOENT || fail_errno(why, path);
    }
    for (int c; count > 0 && (c = getc(file)) != EOF;) {
        count -= c == '\n';
    }
    const off_t length = ftello(file);
    const bool fine = (getc(file) == EOF || truncate(path, length) == 0) && !ferror(file);
    if (!fine) {
        fail_errno(why, path);
    }
    fclose(file);
    return fine;
}

/* The rows go first, so that none is ever without its samples. A file whose lines are all gone
 * keeps its header. */
static bool cut_files(const recovery *r, failure *why)
{
    bool fine = true;
    for (table_kind kind = TABLE_ROWS; fine && kind < TABLE_KINDS; kind++) {
        const table *csv = &r->stored.tables[kind];
        const size_t kept = r->lines_kept[kind];
        fine = keep_lines(csv->path, kept ? kept : csv->header.line, why);
    }
    return fine;
}

bool resume_recover(progress *out, const char *folder, const json_t *runs, const plan *work,
                    failure *why)
{
    *out = (progress){.has_case = allocate(work->count, sizeof *out->has_case)};
    table_record names = {0};
    recovery *problems = NULL;
    bool fine = true;
    for (size_t i = 0; fine && i < work->count; i++) {
        const char *name = work->cases[i].test_case.problem->name;
        if (record_include(&names, name)) {
            problems = grow(problems, names.count - 1, sizeof *problems);
            recovery *r = &problems[names.count - 1];
            *r = (recovery){0};
            fine = stored_problem_read(&r->stored, folder, name, runs, true, why) &&
                   follow_plan(r, out, work, i, why);
        }
    }
    for (size_t i = 0; problems && i < names.count; i++) {
        fine = fine && cut_files(&problems[i], why);
        stored_problem_free(&problems[i].stored);
    }
    free(problems);
    record_free(&names);
    return fine;
}
