#include "results/resume.h"

#include "results/stored.h"
#include "support/memory.h"
#include "support/prefix.h"

#include <errno.h>
#include <unistd.h>

static bool allow_difference(const char *folder, const char *fact, const json_t *values,
                             bool any_host, failure *why)
{
    const bool host = strcmp(fact, "host") == 0;
    const bool build = starts_with(fact, "build.") || starts_with(fact, "plugins.") ||
                       starts_with(fact, "libraries.");
    const bool input = starts_with(fact, "inputs."); /* part of the plan */
    /* The memory that Linux reports changes a little from boot to boot. */
    return input || strcmp(fact, "cpu.memory_bytes") == 0 || (host && any_host) ||
           refuse(why, "%s/manifest.json is from another %s: %s was %s, and is now %s%s", folder,
                  build ? "build" : "machine", fact, member_text(values, "before"),
                  member_text(values, "after"),
                  host ? "; --any-host accepts a machine with the same hardware" : "");
}

bool resume_allowed(const char *folder, const json_t *runs, json_t *run, bool any_host,
                    failure *why)
{
    const size_t count = json_array_size(runs);
    const char *changed = runs_changed_input(run, json_array_get(runs, count - 1));
    if (changed) {
        return refuse(why, "%s has changed since %s/manifest.json recorded its checksum", changed,
                      folder);
    }
    json_auto_t *last = json_pack("[O*]", json_array_get(runs, count - 1));
    json_auto_t *next = json_pack("[O]", run);
    json_auto_t *differences = runs_differences(last, next);
    bool fine = true;
    FOR_EACH_MEMBER (fact, differences) {
        fine = fine &&
               allow_difference(folder, fact, json_object_get(differences, fact), any_host, why);
    }
    for (size_t i = 0; fine && i < count; i++) {
        fine = json_equal(json_object_get(json_array_get(runs, i), "plan"),
                          json_object_get(run, "plan")) ||
               refuse(why,
                      "%s/manifest.json has another plan; resume with the cases, options and shard "
                      "of the command that it records",
                      folder);
    }
    return fine;
}

typedef struct {
    const stored_problem *stored;
    size_t rows_seen, case_start;
    bool stopped; /* at a case that is not whole */
    size_t lines_kept[TABLE_KINDS];
} recovery;

/* New lines are appended, so the columns must also stand in the order in which they are written. */
static bool check_header(const table *csv, const assay_problem *problem, table_kind kind,
                         failure *why)
{
    CLEANUP(strings_free) string_list axes = schema_axes(problem);
    CLEANUP(strings_free) string_list header = schema_header(&axes, kind);
    bool same = csv->header.count == header.count;
    for (size_t i = 0; same && i < header.count; i++) {
        same = strcmp(csv->header.items[i], header.items[i]) == 0;
    }
    return same || csv->header.count == 0 ||
           refuse(why, "%s:%zu: these are not the columns that this sweep writes, in its order",
                  csv->path, csv->header_line);
}

static bool fail_unplanned(const table *csv, size_t row, failure *why)
{
    return refuse(why, "%s:%zu: this is not the row that the sweep wrote here", csv->path,
                  csv->rows[row].line);
}

/* Goes past a case's trials and rows, and stops the recovery unless the case is whole. */
static bool follow_case(recovery *r, const planned_case *planned, failure *why)
{
    const table *csv = &r->stored->tables[TABLE_ROWS];
    r->case_start = r->rows_seen;
    while (r->rows_seen < csv->row_count && stored_is_trial(&r->stored->rows[r->rows_seen])) {
        r->rows_seen++;
    }
    const size_t end = r->rows_seen + planned->row_count;
    r->stopped = end > csv->row_count;
    for (size_t i = 0; r->rows_seen < end && r->rows_seen < csv->row_count; i++, r->rows_seen++) {
        if (!schema_matches(csv, r->rows_seen, &planned->test_case, &planned->rows[i])) {
            return fail_unplanned(csv, r->rows_seen, why);
        }
        if (!stored_check_samples(r->stored, &r->stored->rows[r->rows_seen], why)) {
            r->stopped = true;
            if (end < csv->row_count) {
                return false;
            }
        }
    }
    return true;
}

static void keep_case(recovery *r, progress *out, size_t index)
{
    out->has_case[index] = true;
    out->case_count++;
    for (size_t i = r->case_start; i < r->rows_seen; i++) {
        const stored_row *row = &r->stored->rows[i];
        out->counts[row->status] += !stored_is_trial(row);
        r->lines_kept[TABLE_ROWS] = row->line;
        if (row->last_sample_line > r->lines_kept[TABLE_SAMPLES]) {
            r->lines_kept[TABLE_SAMPLES] = row->last_sample_line;
        }
    }
}

static bool follow_plan(recovery *r, progress *out, const plan *work, failure *why)
{
    const table *tables = r->stored->tables;
    bool fine = true;
    for (size_t i = 0; fine && !r->stopped && i < work->count; i++) {
        const assay_problem *problem = work->cases[i].test_case.problem;
        if (strcmp(problem->name, r->stored->name) == 0) {
            fine = check_header(&tables[TABLE_ROWS], problem, TABLE_ROWS, why) &&
                   check_header(&tables[TABLE_SAMPLES], problem, TABLE_SAMPLES, why) &&
                   follow_case(r, &work->cases[i], why);
            if (fine && !r->stopped) {
                keep_case(r, out, i);
            }
        }
    }
    return fine && (r->rows_seen == r->stored->row_count ||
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
        const table *csv = &r->stored->tables[kind];
        const size_t kept = r->lines_kept[kind];
        fine = keep_lines(csv->path, kept ? kept : csv->header_line, why);
    }
    return fine;
}

bool resume_recover(progress *out, const char *folder, json_t *runs, const plan *work, failure *why)
{
    *out = (progress){.has_case = allocate(work->count, sizeof *out->has_case)};
    CLEANUP(stored_free) stored_folder stored;
    bool fine = stored_read_torn(&stored, folder, runs, work, why);
    AUTO_FREE recovery *problems = allocate(stored.problem_count, sizeof *problems);
    for (size_t i = 0; fine && i < stored.problem_count; i++) {
        problems[i].stored = &stored.problems[i];
        fine = follow_plan(&problems[i], out, work, why);
    }
    for (size_t i = 0; fine && i < stored.problem_count; i++) {
        fine = cut_files(&problems[i], why);
    }
    return fine;
}
