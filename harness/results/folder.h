/* Writing a results folder: the manifest first, then each case's rows as soon as they are known. */
#pragma once

#include "device/pace.h"
#include "results/lock.h"
#include "results/resume.h"
#include "results/schema.h"

typedef struct {
    const char *path;
    const plan *work;
    folder_lock lock;
    json_t *runs;
    row_origin origin;
    progress earlier; /* what a resumed sweep found */
} results_folder;

/* Takes the folder for this process. One that holds a file of the plan's is refused, unless it has
 * a manifest and `resume` is set. Call folder_close whether or not this succeeds. */
bool folder_open(results_folder *folder, const char *path, const plan *work, bool resume,
                 failure *why);
void folder_close(results_folder *folder);

/* Takes over `run`, finds what earlier runs left, and adds it to the manifest if there is work. */
bool folder_begin(results_folder *folder, json_t *run, const catalog *known, const machine *here,
                  bool any_host, failure *why);

bool folder_add(const results_folder *folder, const planned_case *planned, const outcome *rows,
                failure *why);

/* Records that every case is there, and the CPU's pace if it was measured. */
bool folder_finish(const results_folder *folder, cpu_pace pace, failure *why);
