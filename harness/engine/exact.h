/* Calling a variant on arrays that each have an allocation of their exact size. In an arena, a read
 * past the end would land in a guard zone, where no sanitizer objects to it. */
#pragma once

#include "plan/plan.h"

/* One call in this process. Its answer is not judged. */
bool exact_run(const problem_case *test_case, planned_row row, failure *why);
