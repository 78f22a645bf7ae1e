/* Takes a plan through the worker, and tells the user and the files what comes of it. */
#include "cli/session.h"

#include "cli/failures.h"
#include "cli/serve.h"
#include "device/pace.h"
#include "engine/rounds.h"
#include "engine/sanitizers.h"
#include "results/doubt.h"
#include "results/folder.h"
#include "results/junit.h"
#include "results/manifest.h"
#include "support/clock.h"
#include "support/memory.h"
#include "support/paths.h"
#include "support/statistics.h"
#include "tune/tuner.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const double PROGRESS_SECONDS = 3;

typedef struct {
    size_t counts[ROW_STATUSES];
    failure lack; /* the first case that was beyond memory, or a sanitizer */
    failure skip; /* the first skipped row */
    bool skipped_gpu;
    failure_list failures;
    double started, reported;
} totals;

typedef struct {
    const invocation *asked;
    const worker *worker;
    const results_folder *folder;
    junit_report *junit;
    totals totals;
    sanitizers sanitizers;
    cpu_pace pace;
    size_t failed_trials[ROW_STATUSES];
} session;

static void follow_progress(void *context, rounds_progress done)
{
    session *s = context;
    if (s->worker->plan->timed) {
        pace_measure(&s->pace);
    }
    totals *t = &s->totals;
    const double now = clock_now();
    const double left = (now - t->started) * (1 - done.share) / done.share;
    if (now - t->reported >= PROGRESS_SECONDS && left >= 1) {
        AUTO_FREE char *round = format_text(" in round %d", done.round + 1);
        fprintf(stderr, "%zu of %zu cases%s, about %.0f s left\n", done.index + 1,
                s->worker->plan->count,
                s->worker->plan->timed && !s->worker->plan->trials ? round : "", left);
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
    char device[48] = "";
    if (result->device_count > 0) {
        snprintf(device, sizeof device, "  %.4f ms on the device",
                 1e3 * summarise(result->device_seconds, result->device_count).median);
    }
    AUTO_FREE char *name = format_text("%s%s", row->variant->name, tuning_suffix(row->tuning));
    AUTO_FREE char *params = params_text(row->variant, row->configuration, "");
    const double work = planned->test_case.layout.work;
    AUTO_FREE char *rate =
        format_text("  %9.3g %s", work / median, planned->test_case.problem->rate_unit);
    printf("  %-14s %12.4f ms%s%s%s%s%s%s%s\n", name, 1e3 * median, work > 0 ? rate : "", share,
           device, threads, row->warm ? "  cache=warm" : "", *params ? "  " : "", params);
    if (result->joules > 0) {
        printf("    %.4g J a call, at %.0f W\n", result->joules, result->watts);
    }
    AUTO_FREE char *note = outcome_note(result);
    if (*note) {
        printf("    %s\n", note);
    }
}

static void report_case(totals *t, const invocation *asked, const worker *w,
                        const planned_case *planned, const outcome *rows)
{
    AUTO_FREE char *args = case_args(&planned->test_case);
    if (w->plan->timed) {
        puts(args);
    }
    for (size_t i = 0; i < planned->row_count; i++) {
        t->counts[rows[i].status]++;
        t->skipped_gpu |= variant_device(planned->rows[i].variant) == ASSAY_MEMORY_CUDA &&
                          rows[i].status == ROW_SKIP;
        if (rows[i].lacks_means && !t->lack.status) {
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

static bool record_case(void *context, const planned_case *planned, outcome *rows, failure *why)
{
    session *s = context;
    if (option_value(s->asked, "sanitize") && !sanitizers_run(&s->sanitizers, planned, rows, why)) {
        return false;
    }
    doubt_rows(&s->worker->shared->machine, planned, rows);
    if (option_value(s->asked, "out") && !folder_add(s->folder, planned, rows, why)) {
        return false;
    }
    report_case(&s->totals, s->asked, s->worker, planned, rows);
    if (option_value(s->asked, "junit")) {
        junit_add(s->junit, planned, rows);
    }
    return true;
}

/* Trials that fail are expected, so they fail no run, and only the first of each kind is shown. */
static bool record_trials(void *context, const planned_case *trials, outcome *rows, failure *why)
{
    session *s = context;
    for (size_t i = 0; i < trials->row_count; i++) {
        const row_status status = rows[i].status;
        if (status_is_failure(status) && s->failed_trials[status]++ == 0) {
            AUTO_FREE char *params =
                params_text(trials->rows[i].variant, trials->rows[i].configuration, "");
            printf("%s %s with %s, which cannot win: %s\n", status_name(status),
                   trials->rows[i].variant->name, params, rows[i].verdict.note);
        }
    }
    doubt_rows(&s->worker->shared->machine, trials, rows);
    return folder_add(s->folder, trials, rows, why);
}

static bool run_cases(session *s, worker *w, failure *why)
{
    const rounds_listener listener = {s->folder->earlier.has_case, record_case, follow_progress, s};
    CLEANUP(edges_free)
    edge_judge judge = {&s->asked->known, .level = option_value(s->asked, "level")};
    return w->plan->trials ? tuner_run(w, &judge, (tuner_listener){listener, record_trials}, why)
                           : rounds_run(w, listener, why);
}

static bool run_with(const invocation *asked, const shard *part, worker *w, results_folder *folder,
                     junit_report *junit, failure *why)
{
    const machine *here = &w->shared->machine;
    const char *out = option_value(asked, "out");
    if (out) {
        json_t *run = manifest_new_run(command_line, w->plan, part, &asked->known, here);
        json_object_set_new(run, "fresh_seed", json_sprintf("%" PRIu64, w->fresh_seed));
        if (!folder_begin(folder, run, &asked->known, here, option_value(asked, "any-host"), why)) {
            return false;
        }
    }
    if (folder->earlier.case_count > 0) {
        fprintf(stderr, "%s has %zu of the %zu cases already\n", out, folder->earlier.case_count,
                w->plan->count);
    }
    AUTO_FREE char *server = serve_command(asked);
    session s = {
        asked,
        w,
        folder,
        junit,
        {.started = clock_now(), .reported = clock_now(), .failures.shows_all = w->plan->timed},
        .sanitizers = {.server = server}};
    totals *t = &s.totals;
    memcpy(t->counts, folder->earlier.counts, sizeof t->counts);
    if (t->counts[ROW_SKIP] > 0) {
        fail(&t->skip, EXIT_MACHINE_LACKS, "nothing was checked; the rows' notes say why");
    }
    const bool fine = run_cases(&s, w, why) && (!out || folder_finish(folder, s.pace, why)) &&
                      (!option_value(asked, "junit") || junit_write(junit, t->counts, why)) &&
                      failures_conclude(&t->failures, asked, why) && conclude(t, here, why);
    sanitizers_stop(&s.sanitizers);
    free(t->failures.records);
    free(s.pace.seconds);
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
