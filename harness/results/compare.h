/* What became of each row between two folders of results. */
#pragma once

#include "results/stored.h"

typedef enum {
    CHANGE_SAME,
    CHANGE_UNCLEAR,
    CHANGE_FASTER,
    CHANGE_SLOWER, /* the last of those with a ratio */
    CHANGE_UNTIMED,
    CHANGE_ONLY_OLD,
    CHANGE_ONLY_NEW,
    CHANGE_NOW_SKIPPED,
    CHANGE_FIXED,
    CHANGE_STILL_FAILS,
    CHANGE_NEW_FAILURE,
    CHANGE_KINDS
} change_kind;

typedef struct {
    const stored_row *before, *after; /* one may be NULL */
    change_kind kind;
    double ratio, low, high; /* the new time over the old, and its confidence interval */
    bool doubtful;           /* either time is */
    /* By what logarithm the CPU itself may have been slower in the new run, and in the old. */
    double new_drift, old_drift;
} change;

typedef struct {
    change *changes; /* by name, with numbers in order; the caller frees them */
    size_t count;
} comparison;

/* Of two copies of one folder, leaves each with the rows of one variant, named so that they meet
 * the other's. Their threads must agree only if either ran at several counts. */
bool compare_choose_variants(stored_folder sides[2], char *const variants[2], failure *why);

/* `threshold` is the share by which a time must grow to be slower, such as 0.05. */
comparison compare_folders(const stored_folder *before, const stored_folder *after,
                           double threshold);
