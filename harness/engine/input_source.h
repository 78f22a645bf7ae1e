/* Where the contents of a case's inputs come from: its family, or the user's own data. */
#pragma once

#include "plan/case.h"

typedef struct {
    const problem_case *test_case;
    dense_matrix read[ASSAY_MAX_ARRAYS]; /* from the case's files */
} input_source;

/* Reads the case's files, if it has any. Close it whether or not this succeeds. */
bool input_source_open(input_source *source, const problem_case *test_case, failure *why);
void input_source_close(input_source *source);

/* Fills in inputs that start as zeros. `view` has the seed, and `state` is as for `generate`. The
 * `second` of a case's two inputs is an altered copy of a user's data. */
bool input_source_fill(const input_source *source, const assay_case *view, bool second,
                       const assay_array *arrays, void **state, failure *why);
