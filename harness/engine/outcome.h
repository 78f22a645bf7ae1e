/* What became of one row. It lives in memory that the worker shares with the main process, so it
 * holds no pointers. */
#pragma once

#include "engine/verdict.h"
#include "plan/plan.h"

enum { MAX_FRESH_CALLS = 8, MAX_DEVICE_SAMPLES = 64 };

typedef struct {
    uint8_t round; /* from 0 */
    bool throttled, disturbed;
} sample_marks;

typedef struct {
    row_status status;     /* between rounds, a row that has passed so far has passed */
    bool lacks_means;      /* the skip is for want of memory, or of a tool that can check it */
    assay_verdict verdict; /* the worst one; its note also says why a row did not run */
    int calls;             /* in this round, the warm-up included, up to any that failed */
    int input;             /* of the last of those */
    uint64_t seed;         /* of the case that has that input */
    /* A verification goes on after a failure, and counts the calls that fail. */
    int later_calls, faults;
    int disturbances; /* among the timed calls, those that were made again included */
    size_t workspace_bytes;
    double transfer_seconds;
    double joules, watts;       /* of a call; 0 if not measured */
    char no_energy[64];         /* why not, if that was asked for */
    int rounds, planned_rounds; /* with samples */
    int fresh_count;            /* of calls on fresh inputs */
    int fresh_rounds[MAX_FRESH_CALLS];
    double fresh_seconds[MAX_FRESH_CALLS];
    double fresh_controls[MAX_FRESH_CALLS]; /* the least on the known input, if no samples follow */
    /* If not 0, the samples are those calls, and this was the median on a repeated input. */
    double repeated_seconds;
    size_t device_count; /* of calls that were timed behind a gate */
    double device_seconds[MAX_DEVICE_SAMPLES];
    size_t sample_count;
    double seconds[MAX_SAMPLES];
    sample_marks marks[MAX_SAMPLES];
} outcome;

const char *status_name(row_status status);

/* The verdict's note, and why there is no energy. The caller frees it. */
char *outcome_note(const outcome *row);

/* Ends a row with this status and note. */
void outcome_end(outcome *row, row_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* A skip if the machine lacks something, and otherwise a failure. */
void outcome_end_with(outcome *row, const failure *why);

/* Touches only the memory of the samples that there are. */
void outcome_copy(outcome *to, const outcome *from);

/* The number of samples before this round. */
size_t outcome_round_start(const outcome *row, int round);
