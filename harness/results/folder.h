/* Writing a results folder: the manifest first, then each case's rows as soon as they are known. */
#pragma once

#include "engine/outcome.h"
#include "machine/machine.h"

typedef struct {
    const char *path;
    const machine *machine;
    bool timed;
    char run_id[40];
} results_folder;

/* Refuses a folder that holds results, or any file that the plan would write. */
bool folder_check(const char *path, const plan *work, failure *why);

bool folder_create(results_folder *folder, const char *path, const plan *work, char *const *command,
                   const catalog *known, const machine *here, failure *why);

bool folder_add(const results_folder *folder, const planned_case *planned, const outcome *rows,
                failure *why);
