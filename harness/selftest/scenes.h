/* What `assay selftest` runs, and what must come of it. */
#pragma once

#include "engine/outcome.h"

enum { MAX_KERNELS = 12 };

typedef struct {
    const char *variant;
    const char *fault; /* what it does wrong; NULL for an honest kernel */
    row_status status;
    const char *check;
    const char *note;     /* a telling part of it */
    int call;             /* if not 0, the one that gives it away, counted from 1 */
    double least_seconds; /* of every sample, for a kernel that hides its time */
} expectation;

/* One case, and the kernels that run on it, in order. */
typedef struct {
    const char *problem, *args;
    expectation kernels[MAX_KERNELS + 1]; /* ends with one that has no variant */
    const char *input; /* a file in share/assay/selftest, in place of a family; may be NULL */
    bool on_gpu;
} scene;

/* No row may come twice, since a plan would leave it out. Ends with one that has no problem. */
extern const scene scenes[];
