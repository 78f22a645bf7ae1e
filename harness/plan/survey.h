/* Cases drawn at random. An axis whose value is FIRST:LAST:random gets whole numbers from that
 * range, log-uniformly. The draws depend on the seed alone, and not on the machine. */
#pragma once

#include "plan/case.h"

typedef struct {
    int64_t draws;                      /* cases to keep */
    double least_seconds, most_seconds; /* of a case's nominal roofline */
    double most_bytes;                  /* of any one array */
} survey_limits;

/* From the options --draws, --roofline and --max-bytes. */
bool survey_read_limits(survey_limits *limits, const settings *args, failure *why);

/* Whether any of the problem's axes is to be drawn. `given` is as for case_resolve. */
bool survey_is_asked(const char *const *given);

typedef struct {
    survey_limits limits;
    const assay_problem *problem;
    const assay_family *family;
    uint64_t seed;
    const char *const *given;
    int64_t candidates; /* so far, those turned down included */
} survey;

/* Settles the next case that is within the limits. It fails if there seems to be none. */
bool survey_next(survey *from, problem_case *out, failure *why);
