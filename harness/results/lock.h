/* The right to write in a results folder. It ends with the process that holds it, however that
 * ends, and a forked worker does not share it. */
#pragma once

#include "support/failure.h"

typedef struct {
    char *path; /* NULL while it is not held */
    int descriptor;
} folder_lock;

/* Also makes the folder. */
bool lock_take(folder_lock *lock, const char *folder, failure *why);
void lock_release(folder_lock *lock);

/* Refuses a file that is in the way of new results, and frees its path. */
bool lock_check_absent(char *path, const char *advice, failure *why);
