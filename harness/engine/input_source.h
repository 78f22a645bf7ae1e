/* Where the contents of a case's inputs come from: its family, or the user's own data. */
#pragma once

#include "plan/case.h"

/* Reads the case's files, unless it holds their contents. The caller frees each matrix's data,
 * whether or not this succeeds. */
bool input_source_read(dense_matrix *read, const problem_case *test_case, failure *why);

/* Fills in inputs that start as zeros. `view` has the seed, and `state` is as for `generate`. The
 * `second` of a case's two inputs is an altered copy of a user's data. */
bool input_source_fill(const problem_case *test_case, const dense_matrix *read,
                       const assay_case *view, bool second, const assay_array *arrays, void **state,
                       failure *why);
