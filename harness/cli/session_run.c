/* Takes a plan through the worker, and tells the user and the files what comes of it. */
#include "cli/session.h"

#include "cli/failures.h"
#include "engine/worker.h"
#include "results/doubt.h"
#include "results/folder.h"
#include "results/junit.h"
#include "results/manifest.h"
#include "support/clock.h"
#include "support/memory.h"
#include "support/paths.h"
#include "support/statistics.h"

#include <stdio.h>
#include <stdlib.h>

static const double PROGRESS_SECONDS = 3;

typedef struct {
    size_t counts[ROW_STATUSES];
    failure lack; /* the first case that was beyond memory */
    failure skip; /* the first skipped row */
    bool skipped_gpu;
    failure_list failures;
    double started, reported;
    double cost_done, cost_in_all;
} totals;

static void show_progress(totals *t, const plan *work, size_t index)
{
    const double now = clock_now();
    t->cost_done += case_cost(work, &work->cases[index]);
    if (now - t->reported >= PROGRESS_SECONDS && index + 1 < work->count) {
        fprintf(stderr, "%zu of %zu cases, about %.0f s left\n", index + 1, work->count,
                (now - t->started) * (t->cost_in_all - t->cost_done) / t->cost_done);
        t->reported = now;
    }
}

static void print_time(const machine *here, const planned_case *planned, const planned_row *row,
                       const outcome *result)
{
    const double median = summarise(result->seconds, result->sample_count).median;
    const double least = row_roofline(here, &planned->test_case, row);
    char share[48] = "";
    if (least > 0) {
        snprintf(share, sizeof share, "  %5.1f%% of the roofline", 100 * least / median);
    }
    char threads[32] = "";
    if (row->variant->threaded) {
        snprintf(threads, sizeof threads, "  threads=%d", row->threads);
    }
    printf("  %-14s %12.4f ms  %9.3g %s%s%s%s\n", row->variant->name, 1e3 * median,
           planned->test_case.layout.work / median, planned->test_case.problem->rate_unit, share,
           threads, row->warm ? "  cache=warm" : "");
    if (*result->verdict.note) {
        printf("    %s\n", result->verdict.note);
    }
}

static void report_case(totals *t, const invocation *asked, const worker *w,
                        const planned_case *planned)
{
    const outcome *rows = w->shared->rows;
    AUTO_FREE char *args = case_args(&planned->test_case);
    if (w->plan->timed) {
        puts(args);
    }
    for (size_t i = 0; i < planned->row_count; i++) {
        t->counts[rows[i].status]++;
        t->skipped_gpu |= variant_device(planned->rows[i].variant) == ASSAY_MEMORY_CUDA &&
                          rows[i].status == ROW_SKIP;
        if (rows[i].lacks_memory && !t->lack.status) {
            fail(&t->lack, EXIT_MACHINE_LACKS, "%s: %s", args, rows[i].verdict.note);
        }
        if (rows[i].status == ROW_SKIP && !t->skip.status) {
            fail(&t->skip, EXIT_MACHINE_LACKS, "nothing was checked; %s: %s",
                 planned->rows[i].variant->name, rows[i].verdict.note);
        }
        failures_add(&t->failures, asked, planned, i, &rows[i]);
        if (rows[i].status == ROW_PASS && w->plan->timed) {
            print_time(&w->shared->machine, planned, &planned->rows[i], &rows[i]);
        }
    }
    fflush(stdout);
}

static bool conclude(const totals *t, const machine *here, failure *why)
{
    const size_t failed = t->counts[ROW_FAIL] + t->counts[ROW_CRASH] + t->counts[ROW_TIMEOUT];
    if (*here->no_gpu && t->skipped_gpu) {
        fprintf(stderr, "Any GPU variants were skipped (%s).\n", here->no_gpu);
    }
    printf("%zu passed, %zu failed, %zu skipped\n", t->counts[ROW_PASS], failed,
           t->counts[ROW_SKIP]);
    *why = t->lack.status || t->counts[ROW_PASS] > 0 ? t->lack : t->skip;
    return failed ? fail(why, EXIT_CHECK_FAILED, "%zu of the rows failed", failed) : !why->status;
}

/* Runs the cases that the folder, if there is one, does not have yet. */
static bool run_cases(totals *t, const invocation *asked, worker *w, const results_folder *folder,
                      junit_report *junit, failure *why)
{
    const plan *work = w->plan;
    const char *out = option_value(asked, "out");
    for (size_t i = 0; i < work->count; i++) {
        t->cost_in_all += folder_has(folder, i) ? 0 : case_cost(work, &work->cases[i]);
    }
    for (size_t i = 0; i < work->count; i++) {
        const planned_case *planned = &work->cases[i];
        if (folder_has(folder, i)) {
            continue;
        }
        if (!worker_run(w, i, why)) {
            return false;
        }
        doubt_rows(&w->shared->machine, planned, w->shared->rows);
        if (out && !folder_add(folder, planned, w->shared->rows, why)) {
            return false;
        }
        report_case(t, asked, w, planned);
        show_progress(t, work, i);
        if (option_value(asked, "junit")) {
            junit_add(junit, planned, w->shared->rows);
        }
    }
    return !out || folder_finish(folder, why);
}

static bool run_with(const invocation *asked, const shard *part, worker *w, results_folder *folder,
                     junit_report *junit, failure *why)
{
    const machine *here = &w->shared->machine;
    const char *out = option_value(asked, "out");
    if (out) {
        json_t *run = manifest_new_run(command_line, w->plan, part, &asked->known, here);
        if (!folder_begin(folder, run, here, option_value(asked, "any-host"), why)) {
            return false;
        }
    }
    if (folder->earlier.case_count > 0) {
        fprintf(stderr, "%s has %zu of the %zu cases already\n", out, folder->earlier.case_count,
                w->plan->count);
    }
    totals t = {
        .started = clock_now(), .reported = clock_now(), .failures.shows_all = w->plan->timed};
    memcpy(t.counts, folder->earlier.counts, sizeof t.counts);
    if (t.counts[ROW_SKIP] > 0) {
        fail(&t.skip, EXIT_MACHINE_LACKS, "nothing was checked; the rows' notes say why");
    }
    const bool fine = run_cases(&t, asked, w, folder, junit, why) &&
                      (!option_value(asked, "junit") || junit_write(junit, t.counts, why)) &&
                      failures_conclude(&t.failures, asked, why) && conclude(&t, here, why);
    free(t.failures.records);
    return fine;
}

bool session_run(const invocation *asked, const plan *work, const shard *part, failure *why)
{
    const char *save = option_value(asked, "save");
    const char *out = option_value(asked, "out");
    results_folder folder = {0};
    junit_report junit;
    bool fine = (!save || make_folder(save, why)) &&
                (!out || folder_open(&folder, out, work, option_value(asked, "resume"), why)) &&
                junit_begin(&junit, option_value(asked, "junit"), why);
    if (fine) {
        worker w;
        fine = worker_open(&w, work, why) && require_gpu(asked, &w.shared->machine, why) &&
               run_with(asked, part, &w, &folder, &junit, why);
        worker_close(&w);
        junit_end(&junit);
    }
    folder_close(&folder);
    return fine;
}
