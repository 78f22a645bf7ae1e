/* What became of one row. It lives in memory that the worker shares with the main process, so it
 * holds no pointers. */
#pragma once

#include "plan/plan.h"

typedef enum {
    ROW_PENDING,
    ROW_PASS,
    ROW_FAIL,
    ROW_CRASH,
    ROW_TIMEOUT,
    ROW_SKIP,
    ROW_STATUSES
} row_status;

typedef struct {
    row_status status;
    bool lacks_memory;     /* the reason for a skip */
    assay_verdict verdict; /* the worst one; its note also says why a row did not run */
    int calls;             /* of the variant, the warm-up included, up to any that failed */
    /* A verification goes on after a failure, and counts the calls that fail. */
    int later_calls, faults;
    int disturbances; /* among the timed calls, those that were made again included */
    size_t workspace_bytes;
    double transfer_seconds;
    size_t sample_count;
    double seconds[MAX_SAMPLES];
    bool throttled[MAX_SAMPLES], disturbed[MAX_SAMPLES];
} outcome;

const char *status_name(row_status status);

/* Ends a row with this status and note. */
void outcome_end(outcome *row, row_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The verdict with the bound that holds for this role, and with no note if it passes. */
assay_verdict verdict_for(assay_verdict verdict, assay_role role);

row_status verdict_status(const assay_verdict *verdict);
bool verdict_passes(const assay_verdict *verdict);

/* A verdict that fails until a check says otherwise. */
assay_verdict verdict_unchecked(void);
