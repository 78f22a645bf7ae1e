#include "results/folder.h"

#include "results/kept.h"
#include "results/runs.h"
#include "support/memory.h"

#include <stdlib.h>
#include <unistd.h>

static bool check_unused(const char *path, const plan *work, failure *why)
{
    bool fine = lock_check_absent(runs_path(path),
                                  work->timed ? ", or add --resume to complete it" : "", why);
    for (size_t i = 0; fine && i < work->count; i++) {
        const assay_problem *problem = work->cases[i].test_case.problem;
        if (i == 0 || problem != work->cases[i - 1].test_case.problem) {
            fine = lock_check_absent(schema_path(path, problem->name, TABLE_ROWS), "", why) &&
                   lock_check_absent(schema_path(path, problem->name, TABLE_SAMPLES), "", why);
        }
    }
    return fine;
}

bool folder_open(results_folder *folder, const char *path, const plan *work, bool resume,
                 failure *why)
{
    *folder = (results_folder){.path = path, .work = work};
    if (!lock_take(&folder->lock, path, why)) {
        return false;
    }
    AUTO_FREE char *manifest = runs_path(path);
    const bool begun = access(manifest, F_OK) == 0;
    if (resume && begun) {
        folder->runs = runs_read(path, why);
    } else if (check_unused(path, work, why)) {
        folder->runs = json_array();
    }
    return folder->runs != NULL;
}

void folder_close(results_folder *folder)
{
    lock_release(&folder->lock);
    json_decref(folder->runs);
    free(folder->earlier.has_case);
}

bool folder_begin(results_folder *folder, json_t *run, const catalog *known, const machine *here,
                  bool any_host, failure *why)
{
    json_t *runs = folder->runs;
    const size_t earlier = json_array_size(runs);
    bool fine = (earlier == 0 || resume_allowed(folder->path, runs, run, any_host, why)) &&
                resume_recover(&folder->earlier, folder->path, runs, folder->work, why);
    if (fine && (earlier == 0 || folder->earlier.case_count < folder->work->count)) {
        /* A finished sweep that has lost its last rows is finished no longer. */
        json_object_set_new(json_array_get(runs, earlier - 1), "finished", json_false());
        json_array_append(runs, run);
        folder->origin = (row_origin){run_id_of(run), here, folder->work->timed};
        fine = kept_write(folder->path, run, known, folder->work, why) &&
               runs_write(folder->path, runs, why);
    }
    json_decref(run);
    return fine;
}

static bool append(const results_folder *folder, const planned_case *planned, const outcome *rows,
                   table_kind kind, failure *why)
{
    AUTO_FREE char *path = schema_path(folder->path, planned->test_case.problem->name, kind);
    FILE *file = fopen(path, "a");
    bool fine = file != NULL;
    if (file) {
        schema_write(file, kind, &folder->origin, planned, rows);
        /* A verification has thousands of quick cases, and is not resumed. */
        fine = fflush(file) == 0 && !ferror(file) &&
               (!folder->origin.timed || fdatasync(fileno(file)) == 0);
        fine = fclose(file) == 0 && fine;
    }
    return fine || fail_errno(why, path);
}

bool folder_add(const results_folder *folder, const planned_case *planned, const outcome *rows,
                failure *why)
{
    /* Samples go first, so that no row is ever without them. */
    return (!folder->origin.timed || append(folder, planned, rows, TABLE_SAMPLES, why)) &&
           append(folder, planned, rows, TABLE_ROWS, why);
}

bool folder_finish(const results_folder *folder, cpu_pace pace, failure *why)
{
    json_t *last = json_array_get(folder->runs, json_array_size(folder->runs) - 1);
    if (json_is_true(json_object_get(last, "finished"))) {
        return true;
    }
    json_object_set_new(last, "finished", json_true());
    if (pace.count > 0) {
        json_object_set_new(last, "pace_s",
                            json_pack("[f, f]", pace_quartile(pace, 1), pace_quartile(pace, 3)));
    }
    return runs_write(folder->path, folder->runs, why);
}
