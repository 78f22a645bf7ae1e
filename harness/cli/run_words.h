#pragma once

#include "plan/case.h"

/* The operation, files and options with which `assay run` does a case that has a file for every
 * input, for the caller to free; NULL if it cannot. `family` is where the data came from, if known.
 */
char *run_words(const problem_case *test_case, const assay_family *family);
