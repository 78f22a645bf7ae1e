/* Which of a case's arrays have files, and the words that name them. */
#pragma once

#include "plan/case.h"

/* Steps from -1 through the arrays that may have a file, of a problem that takes files. */
bool case_next_file(const problem_case *test_case, int *array);

array_file case_file(const problem_case *test_case, int array, const char *path);

/* "input" for the first, and otherwise "input.NAME", for the caller to free. */
char *case_file_key(const problem_case *test_case, int array);

/* " input=FILE input.B=FILE" and so on, or "", for the caller to free. */
char *case_file_args(const problem_case *test_case, bool for_shell);
