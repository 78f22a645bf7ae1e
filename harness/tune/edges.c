#include "tune/edges.h"

#include "support/memory.h"
#include "support/utf8.h"

#include <stdlib.h>

/* For each configuration's repeated calls, which may show a race. */
static const double REPEAT_SECONDS = 0.1;

typedef struct edge_record {
    planned_row row;
    row_status status;
    char *note; /* of a failure */
} edge_record;

static edge_record *find_record(const edge_judge *judge, const planned_row *row)
{
    for (edge_record *r = judge->records; r < judge->records + judge->count; r++) {
        if (r->row.variant == row->variant && r->row.configuration == row->configuration &&
            r->row.threads == row->threads) {
            return r;
        }
    }
    return NULL;
}

static edge_record *record_of(edge_judge *judge, const planned_row *row)
{
    if (!find_record(judge, row)) {
        judge->records = grow(judge->records, judge->count, sizeof *judge->records);
        judge->records[judge->count++] = (edge_record){*row, .status = ROW_PASS};
    }
    return find_record(judge, row);
}

static void record_failure(edge_judge *judge, const problem_case *test_case, const planned_row *row,
                           const outcome *result)
{
    edge_record *record = record_of(judge, row);
    if (!record->note) {
        AUTO_FREE char *args = case_args(test_case);
        record->status = result->status;
        record->note = format_text("on %s: %s", args, result->verdict.note);
    }
}

void edges_note(edge_judge *judge, const problem_case *test_case, const planned_row *row,
                const outcome *result)
{
    if (result->status == ROW_FAIL && *result->verdict.check) {
        record_failure(judge, test_case, row, result);
    }
}

/* A row that has failed runs no further case, each of which might hang it again. */
static bool run_cases(edge_judge *judge, worker *w, failure *why)
{
    bool fine = true;
    for (size_t i = 0; fine && i < w->plan->count; i++) {
        const planned_case *edge = &w->plan->cases[i];
        AUTO_FREE outcome *results = allocate(edge->row_count, sizeof *results);
        for (size_t r = 0; r < edge->row_count; r++) {
            results[r].status = record_of(judge, &edge->rows[r])->note ? ROW_SKIP : ROW_PENDING;
        }
        fine = worker_run(w, i, results, why);
        for (size_t r = 0; fine && r < edge->row_count; r++) {
            if (status_is_failure(results[r].status)) {
                record_failure(judge, &edge->test_case, &edge->rows[r], &results[r]);
            }
        }
    }
    return fine;
}

bool edges_run(edge_judge *judge, worker *w, const planned_case *heat, failure *why)
{
    planned_row rows[MAX_HEAT];
    size_t count = 0;
    for (size_t i = 0; i < heat->row_count; i++) {
        if (!find_record(judge, &heat->rows[i])) {
            rows[count++] = heat->rows[i];
        }
    }
    if (count == 0) {
        return true;
    }
    CLEANUP(settings_free) settings args = {0};
    CLEANUP(plan_free) plan edges = {0};
    if (!settings_put(&args, "variant", rows->variant->name, why) ||
        (judge->level && !settings_put(&args, "--level", judge->level, why)) ||
        !plan_add(&edges, judge->known, heat->test_case.problem->name, &args, why)) {
        return false;
    }
    for (planned_case *edge = edges.cases; edge < edges.cases + edges.count; edge++) {
        edge->rows = rows;
        edge->row_count = count;
        edge->limits.timeout = heat->limits.timeout;
        edge->limits.repeat_seconds = REPEAT_SECONDS / (double)edges.count;
    }
    const plan *before = worker_assign(w, &edges);
    const bool fine = run_cases(judge, w, why);
    worker_assign(w, before);
    return fine;
}

bool edges_disqualify(const edge_judge *judge, const planned_row *row, outcome *result)
{
    const edge_record *record = find_record(judge, row);
    if (record && record->note) {
        outcome_end(result, record->status, "%s", record->note);
        utf8_make_valid(result->verdict.note);
    }
    return record && record->note;
}

void edges_free(edge_judge *judge)
{
    for (size_t i = 0; i < judge->count; i++) {
        free(judge->records[i].note);
    }
    free(judge->records);
}
